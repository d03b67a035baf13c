#include "workloads/support/fresh.h"

WORKLOAD_TIMED uint64_t alloc_run(void *state, const workload_task *task, uint64_t iterations) {
    (void)state;
    long size = task->param[0];
    arpool_counting counting = task->counting;
    for (uint64_t i = 0; i < iterations; i++)
        fresh_cycle(size, counting);
    return iterations * size;
}

WORKLOAD(alloc) = {
    .name = "alloc",
    .summary = "pools of `size` fresh objects, which the pop frees",
    .params = {{"size", 256, 1, 100000000}},
    .run = alloc_run,
    .tear_down = fresh_tear_down,
};
