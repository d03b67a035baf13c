/* What a trace holds, with the members that docs/traces.md lists. `inspect` prints this, and a
 * run's JSON file has it under "traces". */
#pragma once

#include "harness/trace/events.h"

#include <jansson.h>

/* Goes through the events. Null if the reader then has a failure.
 *
 * The name is like "autogsdoc@5f0c91e2": the file's, and its checksum, so that two traces never
 * share one. */
json_t *trace_describe(trace_events *events, const char *path);
