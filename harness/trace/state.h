/* The recorded program's objects, pools and threads, as its events leave them. This is the one
 * definition of which events can follow which: the reader holds a file to it, and the recording
 * goes through it. It takes memory for what is alive, however long the trace. */
#pragma once

#include "harness/trace/array.h"
#include "harness/trace/format.h"

#include <stdbool.h>

typedef struct {
    uint64_t owned, pooled; /* its references outside pools, and in them; both 0 once it has died */
    uint64_t birth;         /* how many came before it */
    uint32_t size;
} traced_object;

typedef struct {
    size_t entries_below, unseen_below;
    uint32_t unseen_objects_below;
} traced_pool;

/* A drain or a dealloc that has not ended. */
typedef struct {
    bool is_drain;
    size_t floor;  /* how many pools nothing may pop, because a drain has reached them */
    size_t level;  /* of the pool that the drain pops */
    size_t cursor; /* among its entries, the one after the latest that it released */
} traced_frame;

typedef struct {
    ARRAY(uint32_t) entries; /* the object of each */
    ARRAY(uint32_t) unseen;  /* the entries of objects whose birth was not seen, numbered apart */
    uint32_t unseen_objects; /* distinct ones pending, and so the number of the next new one */
    ARRAY(traced_pool) pools;
    ARRAY(traced_frame) frames;
} traced_thread;

typedef struct {
    ARRAY(traced_object) objects;
    ARRAY(uint32_t) vacant; /* the numbers of dead objects; the latest is used first */
    ARRAY(traced_thread) threads;
    uint32_t thread; /* the current one */
    uint64_t events, births, autoreleases, cpu_microseconds;
    const char *pool, *allocator; /* null if unknown */

    /* What the latest event did. */
    uint32_t object;
    bool died;          /* that object, whose dealloc has now begun */
    traced_frame ended; /* by an EVENT_END */
} trace_state;

/* Returns why no program could have made this event now, or null. */
const char *state_apply(trace_state *self, trace_event event);

void state_clear(trace_state *self);

static inline traced_thread *state_thread(const trace_state *self) {
    return &self->threads.items[self->thread];
}

static inline bool state_is_in_drain(const trace_state *self) {
    const traced_thread *thread = state_thread(self);
    return thread->frames.count && ARRAY_LAST(thread->frames).floor;
}

#define ANY_OBJECT (UINT32_MAX - 1)

/* The event by which the thread's innermost frame releases an entry of that object. False unless
 * the frame is a drain, and has such an entry left. */
bool state_find_entry(const trace_state *self, uint32_t object, trace_event *release);

/* The next event on the way to the end of the thread's innermost frame. */
trace_event state_closing_event(const trace_state *self);
