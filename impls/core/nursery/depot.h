/* The slabs that no thread owns, and the arenas that they come from. */
#pragma once

#include "core/nursery/slab.h"

/* Each of these makes the caller the owner of the slab that it returns, or returns null. */
arpool_slab *depot_take_partial(size_t size_class);
arpool_slab *depot_take_empty(void);

/* For a thread that has just adopted the slab, by freeing into it. */
void depot_unlist(arpool_slab *slab);

/* Ends the caller's ownership. */
void depot_give(arpool_slab *slab);

/* To be called now and then. Returns what was kept for a cycle, which may have ended. */
void depot_decay(void);
