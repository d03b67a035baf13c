#include "workloads/support/binding.h"
#include "workloads/support/objects.h"

enum { SPIKE_DISTINCT = 4096, SPIKE_SMALL_POOL = 16 };

static void spike_set_up(void *state, workload_task *task) {
    *(live_sequence *)state = live_sequence_new(SPIKE_DISTINCT, task->param[0], task->counting);
    const live_set *live = state;
    for (size_t i = 0; i < live->count; i++)
        ((live_object *)live->objects[i])->releases_per_iteration *= 2;
}

WORKLOAD_TIMED uint64_t spike_run(void *state, workload_task *task, uint64_t iterations) {
    live_sequence sequence = *(live_sequence *)state;
    for (uint64_t i = 0; i < iterations; i++) {
        bench_cycle(task, sequence.entries, sequence.length);
        for (size_t done = 0; done < sequence.length; done += SPIKE_SMALL_POOL) {
            size_t left = sequence.length - done;
            bench_cycle(task, sequence.entries + done,
                        left < SPIKE_SMALL_POOL ? left : SPIKE_SMALL_POOL);
        }
    }
    return 2 * iterations * sequence.length;
}

static workload_demand spike_demand(const long *param) {
    return (workload_demand){.ops = 2.0 * param[0], .objects = SPIKE_DISTINCT};
}

WORKLOAD(spike) = {
    .name = "spike",
    .summary = "one pool of `size` entries, then as many again in pools of 16",
    .params = PARAMS({"size", 1000000, 1, 100000000}),
    .traits = WORKLOAD_ALLOWS_HELPERS,
    .demand = spike_demand,
    .state_size = sizeof(live_sequence),
    .set_up = spike_set_up,
    .run = spike_run,
    .verify = live_set_verify,
    .tear_down = live_sequence_tear_down,
};
