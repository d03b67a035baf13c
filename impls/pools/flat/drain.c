/* The whole of flat's drain: every kind of count and entry, and the deallocs that come of them. */
#include "pools/flat/chunk.h"

/* Drops the object under the cursor, and moves the cursor past it. True if it must be destroyed.
 *
 * An atomic count takes one instruction for a whole run of the same object: only the run's last
 * release could destroy it, so the order of destruction is unchanged. */
ARPOOL_INLINE bool drop_newest(uintptr_t **cursor, arpool_object *object) {
    uint64_t refs = arpool_refs(object);
    uintptr_t *newest = (*cursor)--;
    if (ARPOOL_LIKELY(arpool_count_try_end(object, refs)))
        return true;
    if (arpool_count_try_drop(object, refs) || arpool_count_try_drop_as_owner(object, refs))
        return false;
    if (!arpool_refs_are_shared(refs))
        return arpool_count_drop(object);

    while (ARPOOL_UNLIKELY((*cursor)[-1] == (uintptr_t)object))
        --*cursor;
    uint64_t run = (uint64_t)(newest - *cursor);
    if (refs & ARPOOL_REFS_BIASED)
        return arpool_biased_drop(object, run);
    uint64_t count = arpool_count_subtract(object, run);
    if (ARPOOL_UNLIKELY(count < run))
        arpool_fatal("over-release: %s %p is in the pool more often than it is retained",
                     object_class_name(object), (void *)object);
    return count == run;
}

/* The hardware fetches objects that lie in order. For a large pool whose neighbouring entries are
 * pages apart, asking for a chunk's objects at once nearly halves the drain. Otherwise it adds a
 * fifth. A prefetch of a slot that is no object is harmless. */
static void prefetch_if_scattered(const chunk *hot, const uintptr_t *cursor) {
    enum { LARGE_POOL = 1 << 15, PAGES_APART = 1 << 14, SAMPLES = 8 };
    if (hot->slots_beneath < LARGE_POOL || cursor - hot->slots <= SAMPLES)
        return;
    int jumps = 0;
    for (int i = 1; i <= SAMPLES; i++)
        jumps += cursor[-i] - cursor[-i - 1] + PAGES_APART > 2 * PAGES_APART;
    while (jumps > SAMPLES * 3 / 4 && cursor != hot->slots)
        __builtin_prefetch((char *)*--cursor + offsetof(arpool_object, refs), 1);
}

/* False if there is none. Not inline, which keeps the drain of a small pool compact. */
static __attribute__((noinline)) bool sweep_chunk_beneath(void) {
    if (!chunk_step_down())
        return false;
    arpool_flat_local *self = ARPOOL_FLAT;
    prefetch_if_scattered(self->hot, self->cursor);
    self->cursor = arpool_flat_sweep(self->cursor);
    return true;
}

/* User code may have left pools open, which are drained next, or ended `pool`, which it must not.
 */
ARPOOL_INLINE arpool_flat_local *after_user_code(arpool_flat_local *self, uintptr_t *pool) {
    self = ARPOOL_TLS_AGAIN(arpool_flat_thread, self);
    if (ARPOOL_UNLIKELY(self->top != *pool)) {
        flat_require_open(*pool);
        *pool = self->top;
    }
    return self;
}

/* Releases down to the next boundary and returns its slot, or null at the bottom of the stack.
 * User code may use the pool, so the cursor is published before it runs and read again after. */
ARPOOL_INLINE uintptr_t *drain_to_boundary(arpool_flat_local *self, uintptr_t *pool) {
    for (;; self = after_user_code(self, pool)) {
        uintptr_t *cursor = self->cursor, slot;
        arpool_batch batch = arpool_batch_begin();
        while (ARPOOL_LIKELY(!((slot = cursor[-1]) & 1))) {
            __builtin_prefetch((void *)cursor[-1 - CHUNK_HEADER_WORDS], 1);
            if (!drop_newest(&cursor, (arpool_object *)slot))
                continue;
            self->cursor = cursor;
            arpool_batch_destroy(&batch, (arpool_object *)slot);
            self = after_user_code(self, pool);
            if (ARPOOL_UNLIKELY(self->cursor != cursor)) {
                __asm__ volatile("" ::: "memory");
                cursor = self->cursor;
            }
        }
        arpool_batch_end(&batch);
        uintptr_t kind = slot & ARPOOL_FLAT_KIND;
        if (ARPOOL_LIKELY(kind == ARPOOL_FLAT_BOUNDARY))
            return cursor - 1;
        if (ARPOOL_LIKELY(kind == ARPOOL_FLAT_CLEANUP)) {
            if (ARPOOL_UNLIKELY(slot == ARPOOL_FLAT_CLEANUP))
                bad_cleanup((void *)cursor[-2]);
            self->cursor = cursor - 2;
            ((void (*)(void *))(slot >> 3))((void *)cursor[-2]);
        } else if (slot != ARPOOL_FLAT_SENTINEL) {
            self->cursor = cursor - 1;
            if (kind == ARPOOL_FLAT_FOREIGN)
                self->release((void *)(slot - kind));
            else
                arpool_release((void *)(slot - kind));
        } else if (!sweep_chunk_beneath()) {
            self->cursor = cursor;
            return NULL;
        }
    }
}

/* The token is known to be live. NO_POOL drains the entries beneath all pools too. */
void arpool_flat_drain(void *token) {
    for (arpool_flat_local *self = ARPOOL_FLAT;;) {
        uintptr_t pool = self->top, *boundary = drain_to_boundary(self, &pool);
        self = ARPOOL_TLS_AGAIN(arpool_flat_thread, self);
        if (ARPOOL_UNLIKELY(!boundary))
            return;
        self->top = *boundary;
        self->cursor = boundary;
        if (ARPOOL_UNLIKELY(pool != (uintptr_t)token))
            continue;
        if (ARPOOL_UNLIKELY((uintptr_t)self->limit - (uintptr_t)boundary < NEAR_EDGE))
            chunk_step_up_early();
        return;
    }
}

bool arpool_flat_foreign_goes_on(uintptr_t pool, void (*release)(void *)) {
    uintptr_t top = pool;
    arpool_flat_local *self = after_user_code(ARPOOL_FLAT, &top);
    if (top != pool || self->release != release)
        return false;
    if (self->cursor[-1] == ARPOOL_FLAT_SENTINEL)
        chunk_step_down();
    return true;
}
