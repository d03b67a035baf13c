/* Format 1 holds only pools and their entries, one thread after another. It is read as the events
 * of today's format that one thread would have made in their place. */
#pragma once

#include "harness/trace/reader.h"
#include "harness/trace/state.h"

typedef struct {
    size_t events, threads; /* as the file counts them */
    uint64_t number;        /* the latest of its events */
    bool is_pending;        /* that event has more to give */
    bool ends_drain;        /* it is a whole pop, whose drain has begun */
    bool has_implicit_pool; /* the outermost holds autoreleases made with no pool open */
} format_1;

/* False at the end of the file, or once the reader has a failure. */
bool format_1_next(format_1 *self, trace_reader *reader, const trace_state *state,
                   trace_event *event);
