/* From a trace's events to the steps of its replay. */
#pragma once

#include "harness/trace/events.h"
#include "workloads/trace/trace.h"

/* Every sample runs a trace several times over, so a longer one is replayed only about this far. */
enum { REPLAY_MAX_EVENTS = 30000000 };

/* Null if the reader has a failure. May go through the events twice. */
trace *trace_decode(trace_events *events, size_t max_events);

void trace_free(trace *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(trace, trace_free)
