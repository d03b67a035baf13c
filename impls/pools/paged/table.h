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

#define PAGED_POLICY_FIELDS                                                                        \
    .pool = ARPOOL_POOL, .put = arpool_page_put, .read = arpool_page_read,                         \
    .take = arpool_page_take, .token_mask = ARPOOL_TOKEN_MASK

#define PAGED_POOL_FIELDS                                                                          \
    .abi = ARPOOL_PLUGIN_ABI, .promises = ALL_BUT_STALE_TOKENS, .push = arpool_impl_push,          \
    .autorelease = arpool_impl_add, .pop = arpool_impl_pop, .offer = arpool_impl_offer,            \
    .claim = arpool_impl_claim, .bytes_held = bytes_held, .drain_all = drain_all,                  \
    .is_open = is_open, .walk = walk
