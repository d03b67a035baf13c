#include "workloads/support/binding.h"
#include "workloads/support/objects.h"

/* Each callee gives away one of the references that its object was given beforehand. */
WORKLOAD_TIMED void *return_value_offered(const workload_task *task, void *object) {
    return bench_autorelease_return(task, object);
}

WORKLOAD_TIMED void *return_value_autoreleased(const workload_task *task, void *object) {
    return bench_autorelease(task, object);
}

ARPOOL_INLINE void return_value_cycle(const workload_task *task, live_set live, bool elision) {
    void *pool = bench_push(task);
    for (size_t i = 0; i < live.count; i++) {
        void *held = elision
                         ? bench_retain_returned(task, return_value_offered(task, live.objects[i]))
                         : arpool_retain(return_value_autoreleased(task, live.objects[i]));
        bench_barrier();
        arpool_release(held);
    }
    bench_pop(task, pool);
}

WORKLOAD_TIMED uint64_t return_value_run(void *state, workload_task *task, uint64_t iterations) {
    live_set live = *(live_set *)state;
    for (uint64_t i = 0; i < iterations; i++) {
        if (task->param[1])
            return_value_cycle(task, live, true);
        else
            return_value_cycle(task, live, false);
    }
    return iterations * live.count;
}

WORKLOAD(return_value) = {
    .name = "return-value",
    .summary = "`size` calls a pool, whose results the caller retains; `elision` on (1) or off (0)",
    .params = PARAMS({"size", 256, 1, 100000000}, {"elision", 1, 0, 1}),
    .demand = live_set_demand,
    .state_size = sizeof(live_set),
    .set_up = live_set_set_up,
    .run = return_value_run,
    .verify = live_set_verify,
    .tear_down = live_set_tear_down,
};
