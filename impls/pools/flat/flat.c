/* flat's tokens, its slow push and pop, and its table of functions. */
#include "pools/flat/chunk.h"

/* The token that the caller holds for a pool. */
static uintptr_t as_issued(uintptr_t pool) {
    return pool | (debug_modes ? TOKEN_DEBUG : 0);
}

void *arpool_flat_push_slow(arpool_site site) {
    if (debug_modes & DEBUG_PAGE_PER_POOL)
        chunk_step_up();
    uintptr_t *cursor = chunks_make_room(1),
              pool = (uintptr_t)arpool_flat_open(ARPOOL_FLAT, cursor);
    sites_note_push(ARPOOL_POOL, site.function ? site : ARPOOL_CALLER);
    return (void *)as_issued(pool);
}

static token_fault diagnose(uintptr_t token) {
    uintptr_t newest = ARPOOL_FLAT->newest_token;
    uintptr_t serial = (token - SERIAL_ZERO) & SERIAL_BITS;
    if ((token & ~(SERIAL_BITS | STACK_BITS)) != as_issued(ARPOOL_FLAT_BOUNDARY) || !serial)
        return TOKEN_INVENTED;
    if (!(token & STACK_BITS))
        return TOKEN_INVENTED;
    if ((token ^ newest) & STACK_BITS) /* few stacks live to use half the serial numbers */
        return serial <= INT64_MAX ? TOKEN_FOREIGN : TOKEN_INVENTED;
    return serial <= newest - SERIAL_ZERO ? TOKEN_POPPED : TOKEN_INVENTED;
}

/* Follows the boundaries down to that pool. That reads no more than a pop of it will drain. */
static bool holds_pool(uintptr_t wanted) {
    chunk_reader reader = chunks_read();
    for (uintptr_t pool = ARPOOL_FLAT->top; pool != wanted;) {
        if (pool == NO_POOL)
            return false;
        do
            pool = *chunks_read_next(&reader);
        while ((pool & ARPOOL_FLAT_KIND) != ARPOOL_FLAT_BOUNDARY);
    }
    return true;
}

void flat_require_open(uintptr_t pool) {
    if (!holds_pool(pool))
        bad_pop_in_dealloc();
}

void arpool_flat_pop_slow(void *token) {
    uintptr_t pool = (uintptr_t)token ^ as_issued(0);
    if (pool == NO_POOL || !holds_pool(pool))
        bad_token(token, diagnose((uintptr_t)token));
    if (debug_modes)
        debug_note_slots_in_use(ARPOOL_POOL, chunks_slots_in_use());
    flat_drain_through((void *)pool);

    if (!(debug_modes & (DEBUG_PAGE_PER_POOL | DEBUG_MISSING_POOLS)))
        return;
    if (!chunks_slots_in_use())
        chunks_free_all();
    else if (ARPOOL_FLAT->cursor == chunk_hot()->slots)
        chunk_step_down();
}

static void drain_all(void) {
    flat_drain_through((void *)NO_POOL);
    chunks_free_all();
}

static bool is_open(void) {
    return ARPOOL_FLAT->top != NO_POOL;
}

/* What the slots above have said about those beneath. */
typedef struct {
    uintptr_t pool;
    void (*release)(void *);
} walk_state;

static void visit_slot(arpool_walker *walker, const uintptr_t *slot, walk_state *state) {
    uintptr_t kind = *slot & ARPOOL_FLAT_KIND;
    pool_entry entry = {ENTRY_OBJECT, slot, (void *)(*slot - kind), .releases = 1};
    if (kind == ARPOOL_FLAT_BOUNDARY) {
        entry = (pool_entry){ENTRY_BOUNDARY, slot, .value = (void *)as_issued(state->pool)};
        state->pool = *slot;
    } else if (kind == ARPOOL_FLAT_FOREIGN) {
        entry.kind = ENTRY_CLEANUP;
        entry.cleanup = state->release;
    } else if (kind == ARPOOL_FLAT_CLEANUP) {
        entry = (pool_entry){ENTRY_CLEANUP, slot, (void *)slot[-1], (void (*)(void *))(*slot >> 3),
                             .releases = 1};
    }
    if (entry.cleanup == flat_restore_release)
        state->release = (void (*)(void *))entry.value;
    else
        walker->visit(walker, &entry);
}

static void walk(arpool_walker *walker) {
    walk_state state = {ARPOOL_FLAT->top, ARPOOL_FLAT->release};
    for (chunk_reader reader = chunks_read(); reader.chunk;) {
        pool_entry entry = {.kind = ENTRY_PAGE,
                            .place = reader.chunk,
                            .hot = reader.chunk == chunk_hot(),
                            .cold = !reader.chunk->beneath,
                            .full = reader.cursor == reader.chunk->end};
        walker->visit(walker, &entry);
        for (const uintptr_t *slot; *(slot = chunks_read_next(&reader)) != ARPOOL_FLAT_SENTINEL;)
            visit_slot(walker, slot, &state);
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
    .drain_all = drain_all,
    .is_open = is_open,
    .walk = walk,
    .switch_stack = chunks_switch,
    .stack_size = sizeof(arpool_flat_state),
};
