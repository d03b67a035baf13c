/* A trace file of any version, as a sequence of today's events and the state that they lead to. */
#pragma once

#include "harness/trace/format_1.h"

#include <glib.h>

typedef struct {
    trace_reader reader;
    trace_state state;
    format_1 old;
    uint32_t last_object;
} trace_events;

/* From the start of the file, which stays the caller's. */
trace_events *events_new(FILE *file);
void events_restart(trace_events *self);
void events_free(trace_events *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(trace_events, events_free)

/* Reads an event and applies it. False at the end, and also if the file is foreign or damaged: the
 * reader then has the failure and its offset. */
bool events_next(trace_events *self, trace_event *event);

/* How many there have been so far. */
size_t events_count(const trace_events *self);
size_t events_threads(const trace_events *self);
