#include "workloads/support/fresh.h"

/* Nothing is released, so the proof is an entry that must outlast the empty pools. */
WORKLOAD_TIMED uint64_t push_pop_run(void *runs, workload_task *task, uint64_t iterations) {
    void *outer = bench_push(task);
    bench_autorelease(task, fresh_new(task, task->counting, &task->deaths));
    uint64_t deaths = task->deaths;
    for (uint64_t i = 0; i < iterations; i++)
        bench_pop(task, bench_push(task));
    workload_require(task->deaths == deaths, "popping an empty pool released an object");
    bench_pop(task, outer);
    ++*(uint64_t *)runs;
    return iterations;
}

static void push_pop_verify(void *runs, workload_task *task) {
    fresh_require(*(uint64_t *)runs, task->deaths);
}

WORKLOAD(push_pop) = {
    .name = "push-pop",
    .summary = "empty pools; one operation is a push and its pop",
    .state_size = sizeof(uint64_t),
    .run = push_pop_run,
    .verify = push_pop_verify,
};
