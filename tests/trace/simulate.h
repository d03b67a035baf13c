#pragma once

#include "workloads/trace/trace.h"

/* Follows the steps as a replay does, with pools that drain in either order. False if that would
 * misuse a pool or a dead object, or if objects would not die when the trace says. */
bool steps_are_safe(const trace *self, bool newest_first);
