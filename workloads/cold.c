#include "workloads/support/sequence.h"

static void cold_set_up(void *state, workload_task *task) {
    live_sequence_set_up(state, task);
    live_sequence sequence = *(live_sequence *)state;
    uint64_t random = task->seed + task->thread;
    for (size_t left = sequence.length; left > 1; left--) {
        void **chosen = &sequence.entries[workload_random(&random) % left], *object = *chosen;
        *chosen = sequence.entries[left - 1];
        sequence.entries[left - 1] = object;
    }
}

WORKLOAD(cold) = {
    .name = "cold",
    .summary = "one pool of `size` live objects in shuffled order, too many for the caches",
    .params = PARAMS({"size", 4000000, 1, 100000000}),
    .traits = WORKLOAD_ALLOWS_HELPERS,
    .demand = live_set_demand,
    .state_size = sizeof(live_sequence),
    .set_up = cold_set_up,
    .run = live_sequence_run,
    .verify = live_set_verify,
    .tear_down = live_sequence_tear_down,
};
