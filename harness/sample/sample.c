#include "harness/sample/sample.h"

#include "harness/model/workloads.h"
#include "harness/sample/allocator.h"
#include "harness/sample/observers.h"
#include "harness/sample/pinning.h"
#include "harness/support/paths.h"
#include "harness/support/values.h"
#include "harness/trace/load.h"

static double rate_of(const thread_result *thread) {
    return (double)thread->ops / thread->seconds;
}

static void report_threads(const pass_result *pass, unsigned threads, json_t *reply) {
    double total_rate = 0;
    for (unsigned i = 0; i < threads; i++)
        total_rate += rate_of(&pass->threads[i]);
    g_autoptr(GString) cpus = g_string_new(""), shares = g_string_new("");
    for (unsigned i = 0; i < threads; i++) {
        g_string_append_printf(cpus, " %d", pass->threads[i].cpu);
        g_string_append_printf(shares, " %.3f", rate_of(&pass->threads[i]) / total_rate);
    }
    json_object_set_new(reply, "cpus", json_string(cpus->str + 1));
    if (threads > 1)
        json_object_set_new(reply, "thread_shares", json_string(shares->str + 1));
}

static void measure_throughput(const pass_options *options, json_t *reply) {
    pass_result pass = pass_run(options);
    double ops = (double)pass.ops;
    if (!pass.ops || pass.seconds <= 0)
        child_fail("the workload did nothing that could be timed");
    reply_set(reply, "ops", ops);
    reply_set(reply, "seconds", pass.seconds);
    reply_set(reply, "ns_per_op", pass.seconds * 1e9 * options->task.threads / ops);
    reply_set(reply, "ops_per_second", ops / pass.seconds);
    for (int i = 0; i < COUNTERS; i++)
        reply_set(reply, counter_names[i], pass.counters[i]);
    report_threads(&pass, options->task.threads, reply);
    g_free(pass.threads);
}

static const workload *called_workload(const char *name) {
    g_autofree char *path = own_path("call.so");
    return binding_find(module_open_binding(path), name);
}

static workload_task task_for(const sample_request *request, const workload *workload,
                              const arpool_plugin *pool) {
    long *param = g_new0(long, workload_param_count(workload));
    for (size_t i = 0; i < workload_param_count(workload); i++)
        param[i] = (long)member_number(request->params, workload->params[i].name);
    return (workload_task){*pool,
                           param,
                           setup_keyword(&request->setup, AXIS_COUNTING),
                           allocator_cached_objects(&request->setup),
                           .threads = (unsigned)setup_number(&request->setup, AXIS_THREADS),
                           .seed = request->seed,
                           .trace = *request->trace_path ? trace_load(request->trace_path) : NULL};
}

json_t *sample_take(const char *pool_path, const char *settings, sample_request request) {
    pinning_start(request.cpus);
    allocator_verify(&request.setup);
    pool_module module = module_open(pool_path, settings);
    if (module.pool->process_start)
        module.pool->process_start();
    const char *name = request.setup.of[AXIS_WORKLOAD];
    bool is_inline = setup_keyword(&request.setup, AXIS_BINDING) == BINDING_INLINE;
    const workload *timed = is_inline ? binding_find(module.binding, name) : called_workload(name);
    if (!timed)
        child_fail("its build has no workload '%s'", name);
    pass_options options = {timed, task_for(&request, timed, module.pool), request.cpus,
                            .seconds = setup_number(&request.setup, AXIS_MIN_TIME)};
    json_t *reply = json_object();
    measure_throughput(&options, reply);

    /* Observers see a pool only through its table of functions. */
    if (!(request.measure & (MEASURE_PAUSES | MEASURE_MEMORY)) ||
        (is_inline && module.binding->is_direct))
        return reply;
    options.workload = called_workload(name);
    if (request.measure & MEASURE_PAUSES)
        observe_pauses(options, !is_inline, reply);
    if (request.measure & MEASURE_MEMORY)
        observe_memory(options, reply);
    return reply;
}
