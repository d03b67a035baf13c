/* The nursery: arpool's allocator for small objects.
 *
 * A slab holds objects of one size, and a list of the free places between them. A thread's heap
 * owns the slabs that it allocates from and a few spares, and uses them without atomic
 * instructions. Any other free goes on the slab's remote list, with one compare-and-swap.
 *
 * A slab that is full, or that a heap has no room for, has no owner. The thread that frees into it
 * a few times adopts it, so a drain is soon back on the fast path, whoever made the objects. A
 * depot lists the ownerless slabs that have space, and gives empty ones back to the system.
 * So a thread that is idle, has ended or was left out of a fork keeps only its spares from reuse.
 *
 * One word says who may touch a slab, and holds its remote list. tests/threads/nursery.pml models
 * that word: change them together.
 */
#pragma once

#include "core/nursery/nursery.h"
#include "core/object.h"

/* A slab with no owner and some space has its size class as its state. */
typedef enum {
    SLAB_UNTOUCHED, /* as a new arena has it */
    SLAB_EMPTY = ARPOOL_NURSERY_CLASSES,
    SLAB_RETURNED, /* empty, and its pages are the system's */
    SLAB_LISTED_STATES,
    SLAB_FULL = SLAB_LISTED_STATES, /* too nearly so to be worth allocating from */
    SLAB_OWNED,
} slab_state;

enum { SLABS_PER_ARENA = ARPOOL_ARENA_BYTES / ARPOOL_SLAB_BYTES };

static inline void *slab_arena(const arpool_slab *slab) {
    return (void *)((uintptr_t)slab & -(uintptr_t)ARPOOL_ARENA_BYTES);
}

static inline size_t slab_index(const arpool_slab *slab) {
    return (size_t)(slab - (arpool_slab *)slab_arena(slab));
}

static inline char *slab_memory(const arpool_slab *slab) {
    return (char *)slab_arena(slab) + slab_index(slab) * ARPOOL_SLAB_BYTES;
}

/* For any thread. If either returns true, the caller has become the slab's owner. */
bool slab_free_remote(arpool_slab *slab, void *memory);
bool slab_try_claim(arpool_slab *slab, slab_state state);

/* The rest is for the owner. */

/* Readies an empty slab for objects of that size. */
void slab_format(arpool_slab *slab, unsigned size);

/* Moves the remote list to the free list. */
void slab_collect(arpool_slab *slab);

/* The state that it would have with no owner. */
slab_state slab_state_by_use(const arpool_slab *slab);

/* Takes the whole free list, which is made longer first if it is short. The slab is not full. */
arpool_link *slab_take_free(arpool_slab *slab);

/* False if there are remote frees to collect first. */
bool slab_try_abandon(arpool_slab *slab, slab_state state);
