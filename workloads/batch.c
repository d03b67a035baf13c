#include "workloads/support/sequence.h"

WORKLOAD_TIMED uint64_t batch_run(void *state, workload_task *task, uint64_t iterations) {
    live_sequence sequence = *(live_sequence *)state;
    for (uint64_t i = 0; i < iterations; i++) {
        void *pool = bench_push(task);
        bench_autorelease_all(task, sequence.entries, sequence.length);
        bench_pop(task, pool);
    }
    return iterations * sequence.length;
}

WORKLOAD(batch) = {
    .name = "batch",
    .summary = "fill, with one call that autoreleases all `size` objects",
    .params = PARAMS({"size", 256, 1, 100000000}),
    .traits = WORKLOAD_ALLOWS_HELPERS,
    .demand = live_set_demand,
    .state_size = sizeof(live_sequence),
    .set_up = live_sequence_set_up,
    .run = batch_run,
    .verify = live_set_verify,
    .tear_down = live_sequence_tear_down,
};
