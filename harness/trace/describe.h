/* What a trace holds. `inspect` prints this, and a run's JSON file lists it under "traces":
 *
 *   {"name": "autogsdoc@5f0c91e2", "truncated": false, "bytes": 9000, "events": 8600,
 *    "threads": 1, "pools": 380, "max_depth": 5,
 *    "autoreleases": 7800, "repeats": 900, "during_drains": 2,
 *    "coalesced": {"1": 0.01, "4": 0.03},      share of autoreleases, by look-back
 *    "pool_sizes": BINS,                       pools, by their number of autoreleases
 *    "depths": BINS,                           pools, by depth; the outermost is 1
 *    "repeat_distances": BINS}                 repeats, by autoreleases since the object's last
 *
 * BINS is like [{"low": 2, "high": 2, "count": 7}, {"low": 3, "high": 4, "count": 0}, ...]: ranges
 * that double, from the first to the last in use. It is empty when there is nothing to count. */
#pragma once

#include "workloads/trace/trace.h"

#include <jansson.h>

json_t *trace_describe(const trace *self, const char *name);
