#include "workloads/support/binding.h"
#include "workloads/support/objects.h"

/* Nothing is released, so the proof is an entry that must outlast the empty pools. */
WORKLOAD_TIMED uint64_t push_pop_run(void *state, const workload_task *task, uint64_t iterations) {
    (void)state;
    void *outer = bench_push();
    bench_autorelease(fresh_new(task->counting));
    uint64_t deaths = fresh_deaths;
    for (uint64_t i = 0; i < iterations; i++)
        bench_pop(bench_push());
    workload_require(fresh_deaths == deaths, "popping an empty pool released an object");
    bench_pop(outer);
    return iterations;
}

static void push_pop_tear_down(void *state, const workload_task *task) {
    (void)state;
    (void)task;
    fresh_require_deaths(2); /* the warm-up's and the timed run's */
}

WORKLOAD(push_pop) = {
    .name = "push-pop",
    .summary = "empty pools; one operation is a push and its pop",
    .run = push_pop_run,
    .tear_down = push_pop_tear_down,
};
