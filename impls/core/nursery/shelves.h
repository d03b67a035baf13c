/* A set of arenas, and the search for their ownerless slabs by state. */
#pragma once

#include "core/nursery/slab.h"

/* All zero is empty. */
typedef struct {
    struct shelf {
        long count;
        arpool_slab *search_from;
    } by_state[SLAB_LISTED_STATES];
    struct arena *newest_arena;
    long arena_count;
} shelves;

/* For hints, which any thread may read or write at any time. */
#define LOAD(variable) __atomic_load_n(&(variable), __ATOMIC_RELAXED)
#define STORE(variable, value) __atomic_store_n(&(variable), value, __ATOMIC_RELAXED)
#define ADD(variable, value) __atomic_add_fetch(&(variable), value, __ATOMIC_RELAXED)

shelves *shelves_of(const arpool_slab *slab);

/* Each makes the caller the owner of the slab that it returns, or returns null. */
arpool_slab *shelves_take(shelves *self, slab_state state);
arpool_slab *shelves_take_from_new_arena(shelves *self);

/* Ends the caller's ownership. False if there are remote frees to collect first. */
bool shelves_try_give(arpool_slab *slab, slab_state state);

/* For a slab's new owner. */
void shelves_unlist(arpool_slab *slab);

/* Gives the system the pages of up to so many empty slabs. */
void shelves_return_empty(shelves *self, long most);
