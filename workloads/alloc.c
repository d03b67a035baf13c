#include "workloads/support/fresh.h"

WORKLOAD_TIMED uint64_t alloc_run(void *state, workload_task *task, uint64_t iterations) {
    (void)state;
    long size = task->param[0];
    for (uint64_t i = 0; i < iterations; i++)
        fresh_cycle(task, size);
    return iterations * size;
}

WORKLOAD(alloc) = {
    .name = "alloc",
    .summary = "pools of `size` fresh objects, which the pop frees",
    .params = PARAMS({"size", 256, 1, 100000000}),
    .traits = WORKLOAD_ALLOWS_HELPERS,
    .run = alloc_run,
    .verify = fresh_verify,
};
