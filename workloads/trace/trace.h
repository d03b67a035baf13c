/* A recorded program's use of pools, decoded into steps that a replay follows without any state.
 *
 * The steps are the recorded threads, one after another. Whatever the file held, they are
 * balanced: every autorelease is inside a pool, every pool is popped and every drain ends. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

typedef enum {
    STEP_AUTORELEASE, /* the object of this number */
    STEP_PUSH,        /* a pool at this level; the outermost is 0 */
    STEP_POP,         /* the pool at this level, and those inside it */
    STEP_DRAIN,       /* a pop whose deallocs take the steps up to the matching STEP_RETURN */
    STEP_RETURN,      /* ends a drain, and is the last step of all */
} step_kind;

typedef struct {
    uint32_t kind : 3;
    uint32_t number : 29;
} trace_step;

typedef struct trace {
    trace_step *steps;
    size_t step_count;
    /* A new object takes the lowest number that no pending entry has, as it might an address. */
    size_t object_count;
    size_t level_count;
    size_t events, threads, autoreleases;
    size_t bytes;      /* up to the last whole event, if truncated */
    uint32_t checksum; /* of the events: it tells one trace from another */
    bool truncated;
} trace;

typedef struct {
    size_t offset;
    const char *cause;
} trace_error;

/* Null, with `error` filled in, for a file that is foreign, damaged or past the limits. */
trace *trace_read(FILE *file, trace_error *error);

void trace_free(trace *self);
