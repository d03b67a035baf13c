/* flat's tokens, its slow push and pop, and its table of functions. */
#include "pools/flat/chunk.h"

/* The token that the caller holds for a pool. */
static uintptr_t as_issued(uintptr_t pool) {
    return (pool & ~(uintptr_t)TOKEN_DRAINING) | (debug_modes ? TOKEN_DEBUG : 0);
}

void *arpool_flat_push_slow(void) {
    if (debug_modes & DEBUG_PAGE_PER_POOL)
        chunk_step_up();
    return (void *)as_issued((uintptr_t)arpool_flat_open(chunks_make_room(1)));
}

static token_fault diagnose(uintptr_t token) {
    uintptr_t newest = arpool_flat_thread.newest_token;
    uintptr_t serial = (token - SERIAL_ZERO) & SERIAL_BITS;
    if ((token & ~(SERIAL_BITS | THREAD_BITS)) != as_issued(ARPOOL_FLAT_BOUNDARY) || !serial)
        return TOKEN_INVENTED;
    if (!(token & THREAD_BITS))
        return TOKEN_INVENTED;
    if ((token ^ newest) & THREAD_BITS) /* few threads live to use half the serial numbers */
        return serial <= INT64_MAX ? TOKEN_FOREIGN : TOKEN_INVENTED;
    return serial <= newest - SERIAL_ZERO ? TOKEN_POPPED : TOKEN_INVENTED;
}

/* Follows the boundaries down to the token's pool. That reads no more than the pop will drain. */
static void require_poppable(uintptr_t token) {
    chunk_reader reader = chunks_read();
    bool ends_a_drain = false;
    for (uintptr_t pool = arpool_flat_thread.top;;) {
        if (pool == NO_POOL)
            bad_token((void *)token, diagnose(token));
        ends_a_drain |= !!(pool & TOKEN_DRAINING);
        if (as_issued(pool) == token)
            break;
        do
            pool = *chunks_read_next(&reader);
        while ((pool & ARPOOL_FLAT_KIND) != ARPOOL_FLAT_BOUNDARY);
    }
    if (ends_a_drain)
        require_drain_abandoned();
}

void arpool_flat_pop_slow(void *token) {
    require_poppable((uintptr_t)token);
    if (debug_modes)
        debug_note_slots_in_use(ARPOOL_POOL, chunks_slots_in_use());
    arpool_flat_drain(token);

    if (!(debug_modes & (DEBUG_PAGE_PER_POOL | DEBUG_MISSING_POOLS)))
        return;
    if (!chunks_slots_in_use())
        chunks_free_all();
    else if (arpool_flat_thread.cursor == chunk_hot()->slots)
        chunk_step_down();
}

void flat_drain_all(void) {
    require_drain_abandoned();
    arpool_flat_drain((void *)NO_POOL);
    chunks_free_all();
}

static bool is_open(void) {
    return arpool_flat_thread.top != NO_POOL;
}

static pool_entry describe(const uintptr_t *slot, uintptr_t *pool) {
    pool_entry entry = {.kind = ENTRY_OBJECT, .place = slot, .releases = 1};
    switch (*slot & ARPOOL_FLAT_KIND) {
    case ARPOOL_FLAT_BOUNDARY:
        entry = (pool_entry){.kind = ENTRY_BOUNDARY, .place = slot};
        entry.value = (void *)as_issued(*pool);
        *pool = *slot;
        break;
    case ARPOOL_FLAT_CLEANUP:
        entry.kind = ENTRY_CLEANUP;
        entry.value = (void *)slot[-1];
        break;
    default:
        entry.value = (void *)(*slot & ~(uintptr_t)ARPOOL_FLAT_KIND);
    }
    return entry;
}

static void walk(arpool_walker *walker) {
    uintptr_t pool = arpool_flat_thread.top;
    for (chunk_reader reader = chunks_read(); reader.chunk;) {
        pool_entry entry = {.kind = ENTRY_PAGE,
                            .place = reader.chunk,
                            .hot = reader.chunk == chunk_hot(),
                            .cold = !reader.chunk->beneath,
                            .full = reader.cursor == reader.chunk->end};
        walker->visit(walker, &entry);
        for (const uintptr_t *slot; *(slot = chunks_read_next(&reader)) != ARPOOL_FLAT_SENTINEL;) {
            entry = describe(slot, &pool);
            walker->visit(walker, &entry);
        }
    }
}

const arpool_plugin arpool_flat_pool = {
    .abi = ARPOOL_PLUGIN_ABI,
    .name = "flat",
    .summary = "our own design: a cursor over long runs of slots",
    .promises = ARPOOL_PROMISE_NEWEST_FIRST | ARPOOL_PROMISE_THREAD_EXIT |
                ARPOOL_PROMISE_BAD_TOKENS | ARPOOL_PROMISE_STALE_TOKENS,
    .push = arpool_impl_push,
    .autorelease = arpool_impl_add,
    .pop = arpool_impl_pop,
    .autorelease_all = arpool_impl_add_all,
    .defer = arpool_impl_defer,
    .offer = arpool_impl_offer,
    .claim = arpool_impl_claim,
    .bytes_held = chunks_bytes_held,
    .drain_all = flat_drain_all,
    .is_open = is_open,
    .walk = walk,
};
