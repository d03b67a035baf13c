/* Hidden: takes one sample, and replies with its columns of the results. */
#include "harness/cli/command.h"
#include "harness/sample/allocator.h"
#include "harness/sample/module.h"
#include "harness/sample/pinning.h"
#include "harness/sample/probes.h"

static double rate_of(const thread_result *thread) {
    return (double)thread->ops / (thread->end - thread->start);
}

static void report_threads(const pass_result *pass, int threads, json_t *reply) {
    double counters[COUNTERS] = {0}, total_rate = 0;
    for (int i = 0; i < threads; i++) {
        total_rate += rate_of(&pass->threads[i]);
        for (int counter = 0; counter < COUNTERS; counter++)
            counters[counter] += pass->threads[i].counters[counter];
    }
    for (int counter = 0; counter < COUNTERS; counter++)
        reply_set(reply, counter_names[counter], counters[counter]);

    g_autoptr(GString) cpus = g_string_new(""), shares = g_string_new("");
    for (int i = 0; i < threads; i++) {
        g_string_append_printf(cpus, " %d", pass->threads[i].cpu);
        g_string_append_printf(shares, " %.3f", rate_of(&pass->threads[i]) / total_rate);
    }
    json_object_set_new(reply, "cpus", json_string(cpus->str + 1));
    if (threads > 1)
        json_object_set_new(reply, "thread_shares", json_string(shares->str + 1));
}

/* Returns the cost that one thread sees. */
static double measure_throughput(const sample_request *request, pool_module module, json_t *reply) {
    const workload *workload = request->setup.workload;
    if (request->binding == BINDING_INLINE)
        workload =
            module.inline_binding ? binding_find(module.inline_binding, workload->name) : NULL;
    if (!workload)
        child_fail("the pool was replaced during the run");
    called_pool = *module.pool;
    pass_result pass = pass_run(request, workload, module.pool, NULL);

    double ops = (double)pass.ops, ns_per_op = pass.seconds * 1e9 * request->setup.threads / ops;
    if (!pass.ops || pass.seconds <= 0)
        child_fail("the workload did nothing that could be timed");
    reply_set(reply, "iterations", (double)pass.iterations);
    reply_set(reply, "ops", ops);
    reply_set(reply, "seconds", pass.seconds);
    reply_set(reply, "ns_per_op", ns_per_op);
    reply_set(reply, "ops_per_second", ops / pass.seconds);
    reply_set(reply, "page_faults", (double)pass.page_faults);
    reply_set(reply, "context_switches", (double)pass.context_switches);
    report_threads(&pass, request->setup.threads, reply);
    g_free(pass.threads);
    return ns_per_op;
}

static int sample(int argc, char **argv) {
    child_job job = child_job_from(argc, argv);
    sample_request request = request_from_json(job.request);
    pinning_start(request.setup.cpus);
    pool_module module = module_load(&job);
    allocator_verify(request.setup.allocator);

    json_t *reply = json_object();
    double ns_per_op = measure_throughput(&request, module, reply);
    if (request.setup.measure & MEASURE_PAUSES)
        probe_pauses(&request, module.pool, ns_per_op, reply);
    if (request.setup.measure & MEASURE_MEMORY)
        probe_memory(&request, module.pool, reply);
    child_reply(reply);
}

const command sample_command = {.name = "take-sample", .run = sample};
