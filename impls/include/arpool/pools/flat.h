/* flat: a cursor and a limit over long runs of slots.
 *
 * Adding is one comparison and two stores. A thread starts with cursor == limit, so first use needs
 * no test of its own.
 *
 * A token is a serial number, not an address. The thread keeps the top pool's token, and each
 * boundary holds the token of the pool beneath. So one comparison proves a token good, a stale
 * token matches no newer pool, and the drain needs no end pointer: every slot that is not an object
 * has its lowest bit set, and that includes the one under each chunk.
 *
 * The drain keeps the cursor in a register while it only decrements. Anything that can run user
 * code is left to pools/flat/drain.c.
 */
#pragma once

#include <arpool/detail/front.h>

/* The low three bits of a slot. */
enum {
    ARPOOL_FLAT_CLEANUP = 1,  /* a function, shifted; its argument is the slot beneath */
    ARPOOL_FLAT_BOUNDARY = 3, /* the token of the pool beneath */
    ARPOOL_FLAT_OFFERED = 5,  /* an object that the caller may still claim */
    ARPOOL_FLAT_SENTINEL = 5, /* with no other bit: under a chunk's first slot */
    ARPOOL_FLAT_FOREIGN = 7,  /* another runtime's object, for the state's `release` */
    ARPOOL_FLAT_KIND = 7,
};

/* A token is 37 bits of serial number, 22 that tell stacks apart, two flags, and
 * ARPOOL_FLAT_BOUNDARY. */
#define ARPOOL_FLAT_SERIAL_STEP (UINT64_C(1) << 27)

typedef struct {
    uintptr_t *cursor;
    uintptr_t *limit; /* null under a debug mode, which sends everything down the slow paths */
    unsigned long long top; /* no count has this type, so a drain need not load it again */
    struct arpool_flat_chunk *hot;
    /* Not beside `top`: gcc would write both in one vector store, which stalls the pop's load. */
    uintptr_t newest_token;
    struct arpool_flat_chunk *spare;
    void (*release)(void *); /* of the newest foreign objects */
} arpool_flat_state;

ARPOOL_DECLARE_TLS(arpool_flat_state, arpool_flat_thread);
#define ARPOOL_POOL_THREAD arpool_flat_thread
#define ARPOOL_FLAT ARPOOL_TLS(arpool_flat_thread)
typedef ARPOOL_TLS_SPACE arpool_flat_state arpool_flat_local;

ARPOOL_API const arpool_plugin arpool_flat_pool;
#define ARPOOL_POOL (&arpool_flat_pool)

ARPOOL_API void *arpool_flat_push_slow(arpool_site site);
ARPOOL_API void arpool_flat_pop_slow(void *token);
ARPOOL_API void arpool_flat_drain(void *token);
ARPOOL_API void arpool_flat_add_all(void *const *objects, size_t count);
#define arpool_impl_add_all arpool_flat_add_all
ARPOOL_API void arpool_flat_add_slow(uintptr_t slot);
ARPOOL_API void arpool_flat_defer_slow(uintptr_t argument, uintptr_t cleanup);
ARPOOL_API void arpool_flat_add_foreign_slow(void *object, void (*release)(void *), arpool_site);

/* At the end of a chunk, or after a release that used the pool. True if `pool` and `release` are
 * still the newest, and then the cursor is above the next slot to drain. */
ARPOOL_API bool arpool_flat_foreign_goes_on(uintptr_t pool, void (*release)(void *));

/* Each slow path is a tail call, so that a fast path behind a function pointer needs no frame. */
ARPOOL_INLINE void arpool_flat_add(uintptr_t slot) {
    arpool_flat_local *self = ARPOOL_FLAT;
    uintptr_t *cursor = self->cursor;
    if (ARPOOL_UNLIKELY((uintptr_t)cursor >= (uintptr_t)self->limit)) {
        arpool_flat_add_slow(slot);
        return;
    }
    *cursor = slot;
    self->cursor = cursor + 1;
}

static inline void arpool_impl_add(void *object) {
    arpool_flat_add((uintptr_t)object);
}

static inline void arpool_impl_offer(void *object) {
    arpool_flat_add((uintptr_t)object | ARPOOL_FLAT_OFFERED);
}

static inline void arpool_impl_defer(void *pointer, void (*function)(void *)) {
    arpool_flat_local *self = ARPOOL_FLAT;
    uintptr_t *cursor = self->cursor, cleanup = (uintptr_t)function << 3 | ARPOOL_FLAT_CLEANUP;
    if (ARPOOL_UNLIKELY((uintptr_t)cursor + sizeof *cursor >= (uintptr_t)self->limit)) {
        arpool_flat_defer_slow((uintptr_t)pointer, cleanup);
        return;
    }
    cursor[0] = (uintptr_t)pointer;
    cursor[1] = cleanup;
    self->cursor = cursor + 2;
}

static inline bool arpool_impl_claim(void *object) {
    arpool_flat_local *self = ARPOOL_FLAT;
    if (self->cursor[-1] != ((uintptr_t)object | ARPOOL_FLAT_OFFERED))
        return false;
    self->cursor--;
    return true;
}

ARPOOL_INLINE void *arpool_flat_open(arpool_flat_local *self, uintptr_t *cursor) {
    uintptr_t token = self->newest_token + ARPOOL_FLAT_SERIAL_STEP;
    *cursor = self->top;
    self->cursor = cursor + 1;
    self->top = self->newest_token = token;
    return (void *)token;
}

ARPOOL_INLINE void *arpool_impl_push_at(arpool_site site) {
    arpool_flat_local *self = ARPOOL_FLAT;
    uintptr_t *cursor = self->cursor;
    if (ARPOOL_UNLIKELY((uintptr_t)cursor >= (uintptr_t)self->limit))
        return arpool_flat_push_slow(site);
    return arpool_flat_open(self, cursor);
}

static inline void *arpool_impl_push(void) {
    return arpool_impl_push_at(ARPOOL_NO_SITE);
}

ARPOOL_INLINE bool arpool_flat_try_drop(uintptr_t slot) {
    arpool_object *object = (arpool_object *)slot;
    return ARPOOL_LIKELY(!(slot & 1)) && arpool_count_try_drop(object, arpool_refs(object));
}

/* Decrements plain counts downwards, and returns the cursor above the first slot that needs more.
 */
ARPOOL_INLINE uintptr_t *arpool_flat_sweep(uintptr_t *cursor) {
    for (;; cursor -= 4) { /* a taken branch costs as much as an entry does */
        if (!arpool_flat_try_drop(cursor[-1]))
            return cursor;
        if (!arpool_flat_try_drop(cursor[-2]))
            return cursor - 1;
        if (!arpool_flat_try_drop(cursor[-3]))
            return cursor - 2;
        if (!arpool_flat_try_drop(cursor[-4]))
            return cursor - 3;
    }
}

/* Ends the top pool, if its boundary is what lies under the cursor. */
ARPOOL_INLINE bool arpool_flat_try_close(arpool_flat_local *self, uintptr_t *cursor) {
    if ((cursor[-1] - ARPOOL_FLAT_BOUNDARY) & ARPOOL_FLAT_KIND)
        return false;
    self->top = cursor[-1];
    self->cursor = cursor - 1;
    return true;
}

static inline void arpool_impl_pop(void *token) {
    arpool_flat_local *self = ARPOOL_FLAT;
    if (ARPOOL_UNLIKELY((uintptr_t)token != self->top)) {
        arpool_flat_pop_slow(token);
        return;
    }
    /* The newest entry decides the way. A pool of one or none needs no loop, and most real pools
     * start with an object that dies. */
    uintptr_t *cursor = self->cursor;
    if (ARPOOL_LIKELY(!(cursor[-1] & 1)) && !arpool_flat_try_drop(*--cursor)) {
        arpool_flat_drain(token);
        return;
    }
    if (ARPOOL_LIKELY(arpool_flat_try_close(self, cursor)))
        return;
    cursor = arpool_flat_sweep(cursor);
    if (ARPOOL_UNLIKELY(!arpool_flat_try_close(self, cursor))) {
        self->cursor = cursor;
        arpool_flat_drain(token);
    }
}

/* Not null, and with its low three bits free, in one comparison. */
ARPOOL_INLINE bool arpool_flat_fits_slot(uintptr_t object) {
    return (object & -object) > ARPOOL_FLAT_KIND;
}

ARPOOL_INLINE void arpool_impl_add_foreign(void *object, void (*release)(void *),
                                           arpool_site site) {
    arpool_flat_local *self = ARPOOL_FLAT;
    uintptr_t *cursor = self->cursor;
    if (ARPOOL_UNLIKELY((uintptr_t)cursor >= (uintptr_t)self->limit || self->release != release ||
                        !release || !arpool_flat_fits_slot((uintptr_t)object))) {
        arpool_flat_add_foreign_slow(object, release, site);
        return;
    }
    *cursor = (uintptr_t)object + ARPOOL_FLAT_FOREIGN;
    self->cursor = cursor + 1;
}

/* Releases the foreign objects on top of the token's pool, and returns whether that ended it. */
ARPOOL_INLINE bool arpool_impl_try_pop_foreign(void *token, void (*release)(void *)) {
    arpool_flat_local *self = ARPOOL_FLAT;
    uintptr_t pool = (uintptr_t)token;
    if (ARPOOL_UNLIKELY(self->top != pool || self->release != release))
        return false;
    uintptr_t *cursor = self->cursor;
    for (;;) {
        uintptr_t object = cursor[-1] - ARPOOL_FLAT_FOREIGN;
        if (ARPOOL_LIKELY(!(object & ARPOOL_FLAT_KIND))) {
            unsigned long long top = self->top; /* so the test folds away if no call is made */
            self->cursor = --cursor;
            release((void *)object);
            self = ARPOOL_TLS_AGAIN(arpool_flat_thread, self);
            if (ARPOOL_LIKELY(self->cursor == cursor && self->top == top))
                continue;
        } else if (cursor[-1] != ARPOOL_FLAT_SENTINEL) {
            return arpool_flat_try_close(self, cursor);
        }
        if (!arpool_flat_foreign_goes_on(pool, release))
            return false;
        cursor = self->cursor;
    }
}
