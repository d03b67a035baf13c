/* Objects that tell how often they were released, without a release too many corrupting the heap.
 *
 * A long-lived object has spare references, so its count says. A new one has only the pool's, so
 * its dealloc says when; its memory outlives it, with a count that shows any release after that.
 */
#pragma once

#include "harness/check/script.h"

#include <arpool/plugin.h>
#include <arpool/weak.h>

typedef struct tracked {
    arpool_object base;
    arpool_weak keeps_memory;
    void (*on_death)(struct tracked *self); /* null for a long-lived one */
    unsigned pending;                       /* of a long-lived one: its entries in the model */
    bool dead;
    bool is_due; /* of a new one, in a pool that releases later */

    /* The model's notes on a new one. */
    unsigned position;
    void *owner;
    struct tracked *older;
    script_step made_by;
} tracked;

/* The serial number picks the kind of count, so that a pool meets all that it can take. */
tracked *tracked_new(const arpool_plugin *pool, unsigned serial, void (*on_death)(tracked *self));

/* For one more entry of a long-lived object. */
void tracked_retain(tracked *self);

/* Notes that one entry has fallen due. False if it is already plain that it was not released. */
bool tracked_mark_due(tracked *self);

/* Fails the trial if the count is not what the model expects. Not during a pop. A pool that
 * `may_lag` can still owe releases. */
void tracked_verify(const tracked *self, bool may_lag);
