#include "workloads/support/sequence.h"

static void fill_set_up(void *state, const workload_task *task) {
    size_t size = task->param[0];
    *(live_sequence *)state = live_sequence_new(size, size, task->counting, task->iterations);
}

WORKLOAD(fill) = {
    .name = "fill",
    .summary = "pools of `size` live objects: only the pool and the release are timed",
    .params = {{"size", 256, 1, 100000000}},
    .demand = live_set_demand,
    .state_size = sizeof(live_sequence),
    .set_up = fill_set_up,
    .run = live_sequence_run,
    .tear_down = live_sequence_tear_down,
};
