/* What a stack of pools has of its objects' destruction. Null stands for an empty state. */
#pragma once

#include "core/object.h"

/* How many deallocs may nest on the fast path: none while deaths are watched. */
int destruction_fast_levels(void);

/* The objects of the running stack whose memory is kept because the gate opened in their dealloc.
 */
size_t destruction_count_freed_later(void);

/* Destroys what a jump, or a fiber that never went on, left waiting. */
void destruction_finish_waiting(struct arpool_destruction *state);

/* Once the stack's pools are drained. */
void destruction_free(struct arpool_destruction *state);
