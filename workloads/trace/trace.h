/* A recorded program, decoded into steps that one thread can follow without any state.
 *
 * Whatever the file held, the steps are balanced: every autorelease is inside a pool, every pool is
 * popped, every drain ends and every object dies. They are safe in any order of draining.
 *
 * There are two kinds of object. Those whose life was recorded are numbered by birth. The others
 * were only seen in pools, and a replay lets live objects stand in for them. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum {
    STEP_AUTORELEASE_LIVE, /* the live object of this number */
    STEP_PUSH,             /* a pool at this level; the outermost is 0 */
    STEP_POP,              /* the pool at this level, and those inside it */
    STEP_DRAIN,            /* a pop whose deallocs take the steps up to the matching STEP_RETURN */
    STEP_RETURN,           /* ends a drain, the program's own steps, and the clean-up */

    STEP_BIRTH,  /* of an object of this size; a STEP_FIELDS follows */
    STEP_FIELDS, /* where in `fields` the list of what its dealloc releases begins */
    STEP_RETAIN, /* these three name an object by its birth */
    STEP_RELEASE,
    STEP_AUTORELEASE,
} step_kind;

typedef struct {
    uint32_t kind : 4;
    uint32_t number : 28;
} trace_step;

#define TRACE_END_OF_FIELDS UINT32_MAX

typedef struct trace {
    /* With births, the program's own steps are followed by a clean-up of all that it left. */
    trace_step *steps;
    size_t step_count;
    uint32_t *fields;
    size_t field_count;

    /* A live object takes the lowest number that no pending entry has, as it might an address. */
    size_t live_count;
    size_t level_count, autoreleases;
    size_t births, deaths; /* before the clean-up */
    size_t peak_bytes;     /* of the objects alive at one time */
    double cpu_seconds;    /* that the program took for these steps; 0 if unknown */
    bool is_partial;       /* the file goes on past them */
    bool is_dry;           /* only walk the steps, to show what the replay itself costs */
} trace;
