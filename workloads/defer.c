#include "workloads/support/binding.h"
#include "workloads/support/objects.h"

WORKLOAD_TIMED uint64_t defer_run(void *state, const workload_task *task, uint64_t iterations) {
    (void)state;
    long size = task->param[0];
    for (uint64_t i = 0; i < iterations; i++) {
        void *pool = bench_push();
        for (long handle = 1; handle <= size; handle++)
            bench_defer((void *)handle, fresh_dealloc);
        bench_pop(pool);
    }
    return iterations * size;
}

WORKLOAD(defer) = {
    .name = "defer",
    .summary = "pools of `size` cleanup functions, each of which only counts its call",
    .params = {{"size", 256, 1, 100000000}},
    .run = defer_run,
    .tear_down = fresh_tear_down,
};
