/* Turns events into steps, and rejects those that no program could have made. */
#pragma once

#include "workloads/trace/format.h"
#include "workloads/trace/trace.h"

typedef struct {
    uint32_t *items;
    size_t count, capacity;
} number_stack;

typedef struct {
    trace *trace;
    size_t step_capacity;
    number_stack entries;      /* the object of each pending entry */
    number_stack pool_entries; /* for each open pool, how many entries lie below it */
    number_stack pool_objects; /* and how many objects */
    number_stack drains;       /* for each drain, the level it pops, then the pools open before */
    uint32_t objects;          /* distinct objects pending */
    bool has_implicit_pool;    /* level 0 holds autoreleases made with no pool open */
    const char *failure;
} decoder;

/* Sets `failure` if the event cannot follow those before it. */
void decode_event(decoder *self, event_kind kind, uint64_t argument);

/* Closes what is still open, and frees all but the trace. */
void decode_finish(decoder *self);
