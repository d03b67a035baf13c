/* The whole of flat's drain: every kind of count and entry, and the deallocs that come of them. */
#include "pools/flat/chunk.h"

/* Drops the object that the cursor has just passed, and the run of it beneath. True if it must be
 * destroyed. A shared count takes one instruction for the whole run: only the last release could
 * destroy it, so the order of destruction is unchanged. */
static __attribute__((noinline)) bool drop_run(arpool_object *object) {
    uint64_t refs = arpool_refs(object), run = 1;
    if (!arpool_refs_are_shared(refs))
        return arpool_count_drop(object);
    uintptr_t *cursor = ARPOOL_FLAT->cursor;
    for (; cursor[-1] == (uintptr_t)object; cursor--)
        run++;
    ARPOOL_FLAT->cursor = cursor;

    if (arpool_count_try_end(object, refs, run))
        return true;
    if (refs & ARPOOL_REFS_BIASED)
        return !arpool_count_try_drop_as_owner(object, refs, run) &&
               arpool_biased_drop(object, run);
    uint64_t count = arpool_count_subtract(object, run);
    if (ARPOOL_UNLIKELY(count < run))
        arpool_fatal("over-release: %s %p is in the pool more often than it is retained",
                     object_class_name(object), (void *)object);
    return count == run;
}

/* For the object that the cursor has just passed. True if it must be destroyed. */
ARPOOL_INLINE bool drop(arpool_flat_local *self, uintptr_t **cursor, arpool_object *object) {
    uint64_t refs = arpool_refs(object);
    if (ARPOOL_LIKELY((*cursor)[-1] != (uintptr_t)object)) {
        if (arpool_count_try_end(object, refs, 1))
            return true;
        if (arpool_count_try_drop_as_owner(object, refs, 1) || arpool_count_try_drop(object, refs))
            return false;
        if (ARPOOL_LIKELY(!(refs & ARPOOL_REFS_BIASED)))
            return arpool_count_subtract(object, 1) == 1;
    }
    self->cursor = *cursor;
    bool is_dead = drop_run(object);
    *cursor = self->cursor;
    return is_dead;
}

/* The hardware fetches objects that lie in order. For a large pool whose neighbouring entries are
 * pages apart, asking for a chunk's objects at once nearly halves the drain. Otherwise it adds a
 * fifth. A prefetch of a slot that is no object cannot fault. */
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

/* Returns the cursor above the next slot that is no object. User code may use the pool, so the
 * cursor is published before it runs and read again after.
 *
 * A survivor among dead objects is a mispredicted branch, which takes longer if it must wait for
 * memory, so a large pool looks ahead. But not into a header: to prefetch what is not mapped takes
 * a walk of the page tables each time. */
ARPOOL_INLINE uintptr_t *release_objects(arpool_flat_local *self, uintptr_t *pool, bool is_large) {
    enum { LOOK_AHEAD = 8 };
    arpool_batch batch = arpool_batch_begin();
    uintptr_t *cursor = self->cursor;
    while (ARPOOL_LIKELY(!(cursor[-1] & 1))) {
        arpool_object *object = (arpool_object *)*--cursor;
        if (!drop(self, &cursor, object))
            continue;
        if (is_large && ARPOOL_LIKELY(cursor - self->hot->slots >= LOOK_AHEAD))
            __builtin_prefetch((void *)cursor[-LOOK_AHEAD], 1);
        self->cursor = cursor;
        arpool_batch_destroy(&batch, object);
        self = after_user_code(self, pool);
        cursor = self->cursor;
    }
    arpool_batch_end(&batch);
    return cursor;
}

/* Releases down to the next boundary and returns its slot, or null at the bottom of the stack. */
ARPOOL_INLINE uintptr_t *drain_to_boundary(arpool_flat_local *self, uintptr_t *pool) {
    for (;; self = after_user_code(self, pool)) {
        uintptr_t *cursor = self->cursor;
        if (!(cursor[-1] & 1))
            cursor = release_objects(self, pool, true);
        self = ARPOOL_TLS_AGAIN(arpool_flat_thread, self);
        uintptr_t slot = cursor[-1], kind = slot & ARPOOL_FLAT_KIND;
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

__attribute__((noinline)) void flat_drain_through(void *token) {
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

/* Most pools hold only objects, in one chunk. */
void arpool_flat_drain(void *token) {
    arpool_flat_local *self = ARPOOL_FLAT;
    uintptr_t pool = (uintptr_t)token, *cursor = release_objects(self, &pool, false);
    self = ARPOOL_TLS_AGAIN(arpool_flat_thread, self);
    if (ARPOOL_LIKELY(pool == (uintptr_t)token && arpool_flat_try_close(self, cursor)))
        return;
    self->cursor = cursor;
    flat_drain_through(token);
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
