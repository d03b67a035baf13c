/* Who took part in a dataset, and who was left out. */
#pragma once

#include "harness/analysis/dataset.h"

/* One contender for each pool and binding that occurs, in order. */
GPtrArray *lineup_of(const dataset *results);

/* The scenario's contender with the pool and binding of `like`, or null. */
const contender *lineup_find(const scenario *self, const contender *like);

/* The `left_out` entries of the runs' details: impl, workload, params and reason. Release it. */
json_t *lineup_left_out(const dataset *results);

/* Whether this entry is why the scenario lacks a pool. */
bool lineup_explains(const json_t *entry, const scenario *self);
