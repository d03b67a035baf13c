/* Where a heap gets slabs and leaves them, and when empty ones go back to the system.
 *
 * There are several depots, so that busy threads do not pass slabs between their caches. A slab
 * always goes back to the depot of its arena. A thread takes from its own, and from any whose
 * threads have ended or are idle.
 */
#pragma once

#include "core/nursery/slab.h"

typedef struct depot depot;

/* For a heap too small to be worth an arena of its own. It need not be joined. */
depot *depot_first(void);

/* Picks the one with the fewest threads. */
depot *depot_join(void);
void depot_leave(depot *self);

/* In a child process. `joined` is that of the one thread that is left, or null. */
void depots_after_fork(depot *joined);

/* Each of these makes the caller the owner of the slab that it returns, or returns null. */
arpool_slab *depot_take_partial(depot *self, size_t size_class);
arpool_slab *depot_take_empty(depot *self);

/* Ends the caller's ownership. */
void depot_give(arpool_slab *slab);

/* To be called now and then. Returns what was kept for a cycle, which may have ended. */
void depots_decay(void);
