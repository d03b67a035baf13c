#include "workloads/support/sequence.h"

static void repeat_set_up(void *state, workload_task *task) {
    *(live_sequence *)state = live_sequence_new(task->param[0], task->param[1], task->counting);
}

WORKLOAD(repeat) = {
    .name = "repeat",
    .summary = "pools of `size` entries that go through `distinct` live objects in turn",
    .params = PARAMS({"distinct", 1, 1, 1000000}, {"size", 256, 1, 100000000}),
    .traits = WORKLOAD_ALLOWS_HELPERS,
    .demand = live_sequence_demand,
    .state_size = sizeof(live_sequence),
    .set_up = repeat_set_up,
    .run = live_sequence_run,
    .verify = live_set_verify,
    .tear_down = live_sequence_tear_down,
};
