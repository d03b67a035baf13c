/* The parts of a policy and of a table of functions that are the same for every paged pool. Include
 * this after the pool's own header. */
#pragma once

#include "pools/paged/engine.h"

static void drain_all(void) {
    paged_drain_all(&ARPOOL_PAGED);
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

static arpool_object *sweep(arpool_paged *self, const uintptr_t *stop) {
    return arpool_paged_sweep(self, stop);
}

/* A dealloc may add entries or pages, so each sweep starts again from the hot page. */
RUNS_DEALLOCS static void destroy_and_drain(uintptr_t *stop, arpool_object *dead) {
    arpool_paged *self = &ARPOOL_PAGED;
    uintptr_t *outer_stop = self->draining;
    unsigned outer_drains = drains_begun++;
    self->draining = stop;
    do
        arpool_destroy_inline(dead);
    while (stop && (dead = arpool_paged_sweep(self, stop)));
    self->draining = outer_stop;
    drains_begun = outer_drains;
}

#define PAGED_PROMISES (ARPOOL_PROMISE_THREAD_EXIT | ARPOOL_PROMISE_BAD_TOKENS)

#define PAGED_POLICY_FIELDS                                                                        \
    .pool = ARPOOL_POOL, .put = arpool_page_put, .read = arpool_page_read,                         \
    .releases_in = releases_in,                                                                    \
    .coalesce = ARPOOL_COALESCES ? arpool_page_coalesce_unclaimed : NULL, .sweep = sweep,          \
    .destroy_and_drain = destroy_and_drain, .token_mask = ARPOOL_TOKEN_MASK

#define PAGED_POOL_FIELDS                                                                          \
    .abi = ARPOOL_PLUGIN_ABI, .push = arpool_impl_push, .autorelease = arpool_impl_add,            \
    .pop = arpool_impl_pop, .offer = arpool_impl_offer, .claim = arpool_impl_claim,                \
    .bytes_held = bytes_held, .drain_all = drain_all, .is_open = is_open, .walk = walk
