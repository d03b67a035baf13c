#include "workloads/support/binding.h"
#include "workloads/support/objects.h"

static void return_value_set_up(void *state, const workload_task *task) {
    *(live_set *)state = live_set_new(task->param[0], task->counting, task->iterations);
}

/* Each callee gives away one of the references that its object was given beforehand. */
WORKLOAD_TIMED void *return_value_offered(void *object) {
    return bench_autorelease_return(object);
}

WORKLOAD_TIMED void *return_value_autoreleased(void *object) {
    return bench_autorelease(object);
}

ARPOOL_INLINE void return_value_cycle(live_set live, bool elision) {
    void *pool = bench_push();
    for (size_t i = 0; i < live.count; i++) {
        void *held = elision ? bench_retain_returned(return_value_offered(live.objects[i]))
                             : arpool_retain(return_value_autoreleased(live.objects[i]));
        bench_barrier();
        arpool_release(held);
    }
    bench_pop(pool);
}

WORKLOAD_TIMED uint64_t return_value_run(void *state, const workload_task *task,
                                         uint64_t iterations) {
    live_set live = *(live_set *)state;
    for (uint64_t i = 0; i < iterations; i++) {
        if (task->param[1])
            return_value_cycle(live, true);
        else
            return_value_cycle(live, false);
    }
    return iterations * live.count;
}

WORKLOAD(return_value) = {
    .name = "return-value",
    .summary = "`size` calls a pool, whose results the caller retains; `elision` on (1) or off (0)",
    .params = {{"size", 256, 1, 100000000}, {"elision", 1, 0, 1}},
    .demand = live_set_demand,
    .state_size = sizeof(live_set),
    .set_up = return_value_set_up,
    .run = return_value_run,
    .tear_down = live_set_tear_down,
};
