#include "workloads/support/binding.h"
#include "workloads/support/objects.h"

static void defer_count(void *calls) {
    ++*(uint64_t *)calls;
}

WORKLOAD_TIMED uint64_t defer_run(void *state, workload_task *task, uint64_t iterations) {
    (void)state;
    long size = task->param[0];
    for (uint64_t i = 0; i < iterations; i++) {
        void *pool = bench_push(task);
        for (long made = 0; made < size; made++)
            bench_defer(task, &task->deaths, defer_count);
        bench_pop(task, pool);
    }
    return iterations * size;
}

WORKLOAD(defer) = {
    .name = "defer",
    .summary = "pools of `size` cleanup functions, each of which only counts its call",
    .params = PARAMS({"size", 256, 1, 100000000}),
    .run = defer_run,
    .verify = fresh_verify,
};
