/* No allocator can be told to interleave the threads' objects. So each thread makes its own, moves
 * them into a common arena for the run, and moves them back. Nothing else points at them. */
#include "workloads/support/sequence.h"
#include "workloads/support/sharing.h"

/* What lies in front of an object, and has to move with it. */
static size_t false_sharing_header(const workload_task *task) {
    return task->counting == ARPOOL_BIASED ? sizeof(arpool_bias) : 0;
}

static size_t false_sharing_stride(const workload_task *task) {
    return false_sharing_header(task) + sizeof(arpool_object);
}

/* A page more than one thread's objects need, which also keeps prefetchers off the next one's. */
static size_t false_sharing_region(const workload_task *task) {
    return (task->param[0] * false_sharing_stride(task) / WORKLOAD_PAGE + 2) * WORKLOAD_PAGE;
}

static void *false_sharing_share(const workload_task *task) {
    return workload_pages(task->threads * false_sharing_region(task));
}

static void *false_sharing_place(const workload_task *task, size_t index) {
    size_t stride = false_sharing_stride(task);
    size_t offset = task->param[1] ? task->thread * false_sharing_region(task) + index * stride
                                   : (index * task->threads + task->thread) * stride;
    return (char *)task->shared + offset + false_sharing_header(task);
}

static void false_sharing_move(void *to, const void *from, const workload_task *task) {
    size_t header = false_sharing_header(task);
    memcpy((char *)to - header, (const char *)from - header, false_sharing_stride(task));
}

static void false_sharing_set_up(void *state, const workload_task *task) {
    live_sequence *sequence = state;
    *sequence = live_sequence_new(task->param[0], task->param[0], task->counting, task->iterations);
    for (size_t i = 0; i < sequence->length; i++) {
        sequence->entries[i] = false_sharing_place(task, i);
        false_sharing_move(sequence->entries[i], sequence->live.objects[i], task);
    }
}

static void false_sharing_tear_down(void *state, const workload_task *task) {
    live_sequence *sequence = state;
    for (size_t i = 0; i < sequence->length; i++)
        false_sharing_move(sequence->live.objects[i], sequence->entries[i], task);
    live_sequence_tear_down(sequence, task);
}

static void false_sharing_unshare(const workload_task *task) {
    free(task->shared);
}

WORKLOAD(false_sharing) = {
    .name = "false-sharing",
    .summary = "pools of `size` private objects, on other threads' cache lines unless `padded`",
    .params = {{"size", 16, 1, 1000000}, {"padded", 0, 0, 1}},
    .demand = live_set_demand,
    .state_size = sizeof(live_sequence),
    .set_up = false_sharing_set_up,
    .run = live_sequence_run,
    .tear_down = false_sharing_tear_down,
    .share = false_sharing_share,
    .unshare = false_sharing_unshare,
};
