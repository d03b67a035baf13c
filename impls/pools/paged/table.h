/* The parts of a policy and of a table of functions that are the same for every paged pool. Include
 * this after the pool's own header. */
#pragma once

#include "pools/paged/engine.h"

/* Not a pop, because entries made with no pool open have no boundary. */
static void drain_all(void) {
    ARPOOL_TLS(ARPOOL_PAGED)->lowest_pop = 0;
    arpool_page *cold;
    arpool_object *dead;
    while ((cold = ARPOOL_TLS(ARPOOL_PAGED)->cold) &&
           (dead = arpool_paged_sweep(arpool_page_slots(cold))))
        arpool_destroy(dead);
    paged_free_all(ARPOOL_PAGED_ADDRESS);
}

static void switch_stack(void *save, const void *load) {
    page_policy *policy = ARPOOL_PAGED.policy; /* which a new stack lacks */
    copy_words(save, &ARPOOL_PAGED, sizeof ARPOOL_PAGED);
    copy_words(&ARPOOL_PAGED, load, sizeof ARPOOL_PAGED);
    ARPOOL_PAGED.policy = policy;
}

static bool is_open(void) {
    return paged_is_open(&ARPOOL_PAGED);
}

static void walk(arpool_walker *walker) {
    paged_walk(&ARPOOL_PAGED, walker);
}

static size_t bytes_held(void) {
    return paged_bytes_held(&ARPOOL_PAGED);
}

static size_t releases_in(const uintptr_t *slot) {
    return ARPOOL_SLOT_RELEASES(slot);
}

/* A dealloc may add entries or pages, so each sweep starts again from the hot page. */
static void destroy_and_drain(arpool_paged_place stop, arpool_object *dead) {
    uint64_t boundary = arpool_paged_position(stop), outer = ARPOOL_TLS(ARPOOL_PAGED)->lowest_pop;
    ARPOOL_TLS(ARPOOL_PAGED)->lowest_pop = boundary + 1;
    do {
        arpool_destroy_inline(dead);
        if (ARPOOL_UNLIKELY(ARPOOL_TLS(ARPOOL_PAGED)->lowest_pop <= boundary))
            bad_pop_in_dealloc();
    } while ((dead = arpool_paged_sweep(stop.slot)));
    ARPOOL_TLS(ARPOOL_PAGED)->lowest_pop = outer;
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
