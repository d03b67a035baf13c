/* No allocator can be told to interleave the threads' objects. So each thread makes its own, moves
 * them into a common arena for the run, and copies them back to verify them. Nothing else points at
 * them. */
#include "workloads/support/sequence.h"

enum { FALSE_SHARING_STRIDE = sizeof(arpool_object) };

/* A page more than one thread's objects need, which also keeps prefetchers off the next one's. */
static size_t false_sharing_region(workload_task *task) {
    return (task->param[0] * FALSE_SHARING_STRIDE / WORKLOAD_PAGE + 2) * WORKLOAD_PAGE;
}

static void *false_sharing_share(workload_task *task) {
    return workload_pages(task->threads * false_sharing_region(task));
}

static void *false_sharing_place(workload_task *task, size_t index) {
    size_t stride = FALSE_SHARING_STRIDE;
    size_t offset = task->param[1] ? task->thread * false_sharing_region(task) + index * stride
                                   : (index * task->threads + task->thread) * stride;
    return (char *)task->shared + offset;
}

static void false_sharing_set_up(void *state, workload_task *task) {
    live_sequence *sequence = state;
    live_sequence_set_up(sequence, task);
    for (size_t i = 0; i < sequence->length; i++) {
        sequence->entries[i] = false_sharing_place(task, i);
        memcpy(sequence->entries[i], sequence->live.objects[i], FALSE_SHARING_STRIDE);
    }
}

static void false_sharing_verify(void *state, workload_task *task) {
    live_sequence *sequence = state;
    for (size_t i = 0; i < sequence->length; i++)
        memcpy(sequence->live.objects[i], sequence->entries[i], FALSE_SHARING_STRIDE);
    live_set_verify(sequence, task);
}

static void false_sharing_unshare(workload_task *task) {
    free(task->shared);
}

WORKLOAD(false_sharing) = {
    .name = "false-sharing",
    .summary = "pools of `size` private objects, on other threads' cache lines unless `padded`",
    .params = PARAMS({"size", 16, 1, 1000000}, {"padded", 0, 0, 1}),
    .demand = live_set_demand,
    .state_size = sizeof(live_sequence),
    .set_up = false_sharing_set_up,
    .run = live_sequence_run,
    .verify = false_sharing_verify,
    .tear_down = live_sequence_tear_down,
    .share = false_sharing_share,
    .unshare = false_sharing_unshare,
};
