/* Even threads make objects, and each passes them to the next thread, which autoreleases them. */
#include "workloads/support/binding.h"
#include "workloads/support/sharing.h"

#include <ck_ring.h>
#include <sched.h>

enum { HANDOFF_RING_SLOTS = 1024, HANDOFF_SPINS_PER_YIELD = 1024 };

typedef struct {
    _Alignas(WORKLOAD_PAGE) ck_ring_t ring;
    _Alignas(CK_MD_CACHELINE) ck_ring_buffer_t slots[HANDOFF_RING_SLOTS];
} handoff_channel;

static void *handoff_share(const workload_task *task) {
    handoff_channel *channels = workload_pages(task->threads / 2 * sizeof *channels);
    for (unsigned pair = 0; pair < task->threads / 2; pair++)
        ck_ring_init(&channels[pair].ring, HANDOFF_RING_SLOTS);
    return channels;
}

/* The partner may need this very CPU. */
static void handoff_wait(unsigned spins) {
    if (spins % HANDOFF_SPINS_PER_YIELD)
        ck_pr_stall();
    else
        sched_yield();
}

static void handoff_send(handoff_channel *channel, const workload_task *task) {
    for (long serial = 0; serial < task->param[0]; serial++) {
        bench_object *object = fresh_new(task->counting);
        object->value = serial;
        if (task->counting == ARPOOL_BIASED && task->param[1])
            arpool_disown(object);
        for (unsigned spins = 1; !ck_ring_enqueue_spsc(&channel->ring, channel->slots, object);)
            handoff_wait(spins++);
    }
}

static void handoff_receive(handoff_channel *channel, const workload_task *task) {
    for (long serial = 0; serial < task->param[0]; serial++) {
        void *object;
        for (unsigned spins = 1; !ck_ring_dequeue_spsc(&channel->ring, channel->slots, &object);)
            handoff_wait(spins++);
        workload_require(((bench_object *)object)->value == (uint64_t)serial,
                         "an object arrived out of turn");
        bench_autorelease(object);
    }
}

/* The sender's pools stay empty, but their pops settle the objects that it did not disown. */
WORKLOAD_TIMED uint64_t handoff_run(void *state, const workload_task *task, uint64_t iterations) {
    (void)state;
    handoff_channel *channel = (handoff_channel *)task->shared + task->thread / 2;
    bool receives = task->thread % 2;
    for (uint64_t i = 0; i < iterations; i++) {
        void *pool = bench_push();
        if (receives)
            handoff_receive(channel, task);
        else
            handoff_send(channel, task);
        bench_pop(pool);
    }
    return (iterations * task->param[0] + receives) / 2; /* each object counts once for the pair */
}

static void handoff_unshare(const workload_task *task) {
    toll_require(task->threads / 2 * task->iterations * task->param[0]);
    free(task->shared);
}

WORKLOAD(handoff) = {
    .name = "handoff",
    .summary = "objects made on one thread go through a ring into another's pools of `size`",
    .params = {{"size", 256, 1, 100000000}, {"disown", 1, 0, 1}},
    .traits = WORKLOAD_SHARES_OBJECTS | WORKLOAD_IN_PAIRS,
    .run = handoff_run,
    .tear_down = toll_tear_down,
    .share = handoff_share,
    .unshare = handoff_unshare,
};
