/* The parts of a policy and of a table of functions that are the same for every paged pool. Include
 * this after the pool's own header. */
#pragma once

#include "pools/paged/engine.h"

/* Not a pop, because entries made with no pool open have no boundary. */
static void drain_all(void) {
    ARPOOL_TLS(ARPOOL_POOL_THREAD)->lowest_pop = 0;
    arpool_page *cold;
    arpool_object *dead;
    while ((cold = ARPOOL_TLS(ARPOOL_POOL_THREAD)->cold) &&
           (dead = arpool_paged_sweep(ARPOOL_TLS(ARPOOL_POOL_THREAD), arpool_page_slots(cold))))
        arpool_destroy(dead);
    paged_free_all(ARPOOL_PAGED_ADDRESS);
}

static void switch_stack(void *save, const void *load) {
    page_policy *policy = ARPOOL_POOL_THREAD.policy; /* which a new stack lacks */
    copy_words(save, &ARPOOL_POOL_THREAD, sizeof ARPOOL_POOL_THREAD);
    copy_words(&ARPOOL_POOL_THREAD, load, sizeof ARPOOL_POOL_THREAD);
    ARPOOL_POOL_THREAD.policy = policy;
}

static bool is_open(void) {
    return paged_is_open(&ARPOOL_POOL_THREAD);
}

static void walk(arpool_walker *walker) {
    paged_walk(&ARPOOL_POOL_THREAD, walker);
}

static size_t bytes_held(void) {
    return paged_bytes_held(&ARPOOL_POOL_THREAD);
}

static size_t releases_in(const uintptr_t *slot) {
    return ARPOOL_SLOT_RELEASES(slot);
}

/* A dealloc may add entries or pages, so each sweep starts again from the hot page. */
static void destroy_and_drain(uintptr_t *stop, uint64_t position, arpool_object *dead) {
    arpool_paged_local *self = ARPOOL_TLS(ARPOOL_POOL_THREAD);
    uint64_t outer = self->lowest_pop;
    self->lowest_pop = position + 1;
    arpool_batch batch = arpool_batch_begin();
    do {
        arpool_batch_destroy(&batch, dead);
        self = ARPOOL_TLS_AGAIN(ARPOOL_POOL_THREAD, self);
        if (ARPOOL_UNLIKELY(self->lowest_pop <= position))
            bad_pop_in_dealloc();
    } while ((dead = arpool_paged_sweep(self, stop)));
    arpool_batch_end(&batch);
    self->lowest_pop = outer;
}

#define PAGED_PROMISES (ARPOOL_PROMISE_THREAD_EXIT | ARPOOL_PROMISE_BAD_TOKENS)

#define PAGED_POLICY_FIELDS                                                                        \
    .pool = ARPOOL_POOL, .put = arpool_page_put, .read = arpool_page_read,                         \
    .releases_in = releases_in,                                                                    \
    .coalesce = ARPOOL_COALESCES ? arpool_page_coalesce_unclaimed : NULL,                          \
    .destroy_and_drain = destroy_and_drain, .token_mask = ARPOOL_TOKEN_MASK

#define PAGED_POOL_FIELDS                                                                          \
    .abi = ARPOOL_PLUGIN_ABI, .push = arpool_impl_push, .autorelease = arpool_impl_add,            \
    .pop = arpool_impl_pop, .offer = arpool_impl_offer, .claim = arpool_impl_claim,                \
    .bytes_held = bytes_held, .drain_all = drain_all, .is_open = is_open, .walk = walk,            \
    .switch_stack = switch_stack, .stack_size = sizeof(arpool_paged)
