/* Even threads make objects, and each passes them to the next thread, which autoreleases them. */
#include "workloads/support/fresh.h"

#include <ck_ring.h>
#include <sched.h>

enum { HANDOFF_RING_SLOTS = 1024, HANDOFF_SPINS_PER_YIELD = 1024 };

typedef struct {
    _Alignas(WORKLOAD_PAGE) ck_ring_t ring;
    _Alignas(CK_MD_CACHELINE) ck_ring_buffer_t slots[HANDOFF_RING_SLOTS];
    _Alignas(CK_MD_CACHELINE) uint64_t deaths;  /* all on one thread, whichever that is */
    _Alignas(CK_MD_CACHELINE) uint64_t drained; /* the receiver's iterations; atomic */
} handoff_channel;

static void *handoff_share(workload_task *task) {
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

/* arpool_new_counted makes an atomic object whenever releases wait for the owner. */
ARPOOL_INLINE fresh_object *handoff_new(handoff_channel *channel, const workload_task *task) {
    fresh_object *object = fresh_new(task, task->counting, &channel->deaths);
    if (task->counting != ARPOOL_BIASED)
        return object;
    if (!(object->base.refs & ARPOOL_REFS_BIASED))
        object->base.refs = arpool_refs_new_biased();
    return task->param[1] ? arpool_disown(object) : object;
}

/* Its pools stay empty, but their pops settle the objects that it did not disown. The last of them
 * must die inside the timed part too, so it waits for the receiver. */
static void handoff_send(handoff_channel *channel, workload_task *task, uint64_t iterations) {
    long size = task->param[0];
    for (uint64_t i = 0; i < iterations; i++) {
        void *pool = bench_push(task);
        for (long sent = 0; sent < size; sent++) {
            void *object = handoff_new(channel, task);
            for (unsigned spins = 1; !ck_ring_enqueue_spsc(&channel->ring, channel->slots, object);)
                handoff_wait(spins++);
        }
        bench_pop(task, pool);
    }
    uint64_t sent = task->iterations + iterations;
    for (unsigned spins = 1; __atomic_load_n(&channel->drained, __ATOMIC_ACQUIRE) != sent;)
        handoff_wait(spins++);
    arpool_settle();
}

static void handoff_receive(handoff_channel *channel, workload_task *task, uint64_t iterations) {
    long size = task->param[0];
    for (uint64_t i = 0; i < iterations; i++) {
        void *pool = bench_push(task), *object;
        for (long received = 0; received < size; received++) {
            for (unsigned spins = 1;
                 !ck_ring_dequeue_spsc(&channel->ring, channel->slots, &object);)
                handoff_wait(spins++);
            bench_autorelease(task, object);
        }
        bench_pop(task, pool);
    }
    __atomic_store_n(&channel->drained, task->iterations + iterations, __ATOMIC_RELEASE);
}

static handoff_channel *handoff_channel_of(const workload_task *task) {
    return (handoff_channel *)task->shared + task->thread / 2;
}

WORKLOAD_TIMED uint64_t handoff_run(void *state, workload_task *task, uint64_t iterations) {
    (void)state;
    bool receives = task->thread % 2;
    if (receives)
        handoff_receive(handoff_channel_of(task), task, iterations);
    else
        handoff_send(handoff_channel_of(task), task, iterations);
    return (iterations * task->param[0] + receives) / 2; /* each object counts once for the pair */
}

static void handoff_verify(void *state, workload_task *task) {
    (void)state;
    fresh_require(task->iterations * task->param[0], handoff_channel_of(task)->deaths);
}

static void handoff_unshare(workload_task *task) {
    free(task->shared);
}

WORKLOAD(handoff) = {
    .name = "handoff",
    .summary = "objects made on one thread go through a ring into another's pools of `size`",
    .params = PARAMS({"size", 256, 1, 100000000}, {"disown", 1, 0, 1}),
    .traits = WORKLOAD_SHARES_OBJECTS | WORKLOAD_IN_PAIRS | WORKLOAD_NEEDS_PROMPT_POP,
    .run = handoff_run,
    .verify = handoff_verify,
    .share = handoff_share,
    .unshare = handoff_unshare,
};
