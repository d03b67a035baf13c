#include "harness/sample/sample.h"

#include "harness/model/workloads.h"
#include "harness/process/tls.h"
#include "harness/process/turns.h"
#include "harness/sample/allocator.h"
#include "harness/sample/observers.h"
#include "harness/sample/pinning.h"
#include "harness/sample/reported.h"
#include "harness/sample/scatter.h"
#include "harness/sample/throughput.h"
#include "harness/support/values.h"
#include "harness/trace/load.h"

static const trace *trace_for(const sample_request *request) {
    return trace_map(request->steps_path)
               ?: *request->trace_path ? trace_load(request->trace_path)
                                       : NULL;
}

static workload_task task_for(const sample_request *request, const workload *workload,
                              const arpool_plugin *pool) {
    long *param = g_new0(long, workload_param_count(workload));
    for (size_t i = 0; i < workload_param_count(workload); i++)
        param[i] = (long)member_number(request->params, workload->params[i].name);
    return (workload_task){*pool,
                           param,
                           setup_keyword(&request->setup, AXIS_COUNTING),
                           .threads = (unsigned)setup_number(&request->setup, AXIS_THREADS),
                           .seed = request->seed,
                           .trace = trace_for(request)};
}

/* The observers see a pool only through its table of functions. They run in one long turn. */
static void observe(team_options team, const sample_request *request, json_t *reply) {
    turns_begin(1);
    turns_await();
    team.layout = 0;
    if (team.workload && request->measure & MEASURE_PAUSES)
        observe_pauses(team, setup_number(&request->setup, AXIS_MIN_TIME),
                       setup_keyword(&request->setup, AXIS_BINDING) == BINDING_CALL, reply);
    if (team.workload && request->measure & MEASURE_MEMORY)
        observe_memory(team, reply);
    if (request->measure & MEASURE_REPLAY_PARTS)
        observe_replay_parts(team, setup_number(&request->setup, AXIS_MIN_TIME), reply);
    turns_end();
}

json_t *sample_take(const char *pool_path, const char *settings, sample_request request) {
    pinning_start(request.cpus);
    allocator_verify(&request.setup);
    tls_grow_stacks(pool_path, scatter_thread_offset(request.layout));
    /* In either binding this comes first, for its padding moves the pool's thread-local storage. */
    const char *name = request.setup.of[AXIS_WORKLOAD];
    const workload *called = binding_find(module_open_binding(request.call_binding), name);
    pool_module module = module_open(pool_path, settings);
    if (module.pool->process_start)
        module.pool->process_start();
    bool is_inline = setup_keyword(&request.setup, AXIS_BINDING) == BINDING_INLINE;
    const workload *timed = is_inline ? binding_find(module.binding, name) : called;
    if (!timed)
        child_fail("its build has no workload '%s'", name);

    team_options team = {timed, task_for(&request, timed, module.pool), request.cpus,
                         .layout = request.layout};
    json_t *reply = json_object();
    const workload *watched = is_inline && module.binding->is_direct ? NULL : called;
    if (request.iterations && request.measure & MEASURE_INSTRUCTIONS) {
        observe_instructions(team, request.iterations, reply);
        return reply;
    }
    if (request.iterations) {
        team.workload = watched;
        observe_resident(team, request.iterations, reply);
        return reply;
    }
    turns_sit(request.seat);
    team.reported = json_object();
    measure_throughput(&team, &request, reply);
    g_autofree char *counters = reported_text(team.reported);
    json_object_set_new(reply, "counters", json_string(counters));
    g_clear_pointer(&team.reported, json_decref);
    team.workload = watched;
    if (request.measure &
        (MEASURE_PAUSES | MEASURE_MEMORY | MEASURE_REPLAY_PARTS | MEASURE_NOTHING))
        observe(team, &request, reply);
    return reply;
}
