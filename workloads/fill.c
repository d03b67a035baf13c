#include "workloads/support/sequence.h"

WORKLOAD(fill) = {
    .name = "fill",
    .summary = "pools of `size` live objects: only the pool and the release are timed",
    .params = PARAMS({"size", 256, 1, 100000000}),
    .traits = WORKLOAD_ALLOWS_HELPERS,
    .demand = live_set_demand,
    .state_size = sizeof(live_sequence),
    .set_up = live_sequence_set_up,
    .run = live_sequence_run,
    .verify = live_set_verify,
    .tear_down = live_sequence_tear_down,
};
