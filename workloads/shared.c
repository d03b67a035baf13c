#include "workloads/support/sequence.h"

static uint64_t shared_spare_references(const workload_task *task) {
    return LIVE_SPARE_REFERENCES / task->threads;
}

static void *shared_share(workload_task *task) {
    live_sequence *hot = workload_array(1, sizeof *hot);
    *hot = live_sequence_new(task->param[0], task->param[1], task->counting);
    hot->live.initial_count += task->threads * shared_spare_references(task);
    return hot;
}

/* Each thread retains what it will release. If thread 0 did it all, a biased object would turn
 * atomic at the first release by another thread, and biased counting would go unmeasured. */
static void shared_set_up(void *state, workload_task *task) {
    const live_sequence *hot = task->shared;
    *(live_sequence *)state = *hot;
    for (size_t i = 0; i < hot->live.count; i++)
        arpool_retain_by(hot->live.objects[i], shared_spare_references(task));
}

static void shared_verify(void *state, workload_task *task) {
    if (task->thread == 0)
        live_set_require(state, task->threads * task->iterations);
}

static void shared_unshare(workload_task *task) {
    live_sequence *hot = task->shared;
    live_set_free(&hot->live);
    free(hot->entries);
    free(hot);
}

WORKLOAD(shared) = {
    .name = "shared",
    .summary = "every thread's pools of `size` entries go through the same `hot` live objects",
    .params = PARAMS({"hot", 1, 1, 1000000}, {"size", 256, 1, 100000000}),
    .traits = WORKLOAD_SHARES_OBJECTS,
    .demand = live_sequence_demand,
    .state_size = sizeof(live_sequence),
    .set_up = shared_set_up,
    .run = live_sequence_run,
    .verify = shared_verify,
    .share = shared_share,
    .unshare = shared_unshare,
};
