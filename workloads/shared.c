#include "workloads/support/sequence.h"

static void *shared_share(const workload_task *task) {
    live_set *hot = workload_array(1, sizeof *hot);
    *hot = live_set_new(task->param[0], task->counting, 0);
    return hot;
}

/* Each thread retains what it will release. If thread 0 did it all, a biased object would turn
 * atomic at the first release by another thread, and biased counting would go unmeasured. */
static void shared_set_up(void *state, const workload_task *task) {
    const live_set *hot = task->shared;
    live_sequence *sequence = state;
    sequence->length = task->param[1];
    sequence->entries = workload_array(sequence->length, sizeof(void *));
    for (size_t i = 0; i < sequence->length; i++)
        sequence->entries[i] = arpool_retain_by(hot->objects[i % hot->count], task->iterations);
}

static void shared_tear_down(void *state, const workload_task *task) {
    (void)task;
    free(((live_sequence *)state)->entries);
}

static void shared_unshare(const workload_task *task) {
    live_set_finish(task->shared);
    free(task->shared);
}

WORKLOAD(shared) = {
    .name = "shared",
    .summary = "every thread's pools of `size` entries go through the same `hot` live objects",
    .params = {{"hot", 1, 1, 1000000}, {"size", 256, 1, 100000000}},
    .traits = WORKLOAD_SHARES_OBJECTS,
    .demand = live_sequence_demand,
    .state_size = sizeof(live_sequence),
    .set_up = shared_set_up,
    .run = live_sequence_run,
    .tear_down = shared_tear_down,
    .share = shared_share,
    .unshare = shared_unshare,
};
