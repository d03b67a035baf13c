/* Who took part in a dataset, and how each did over several scenarios. */
#pragma once

#include "harness/analysis/dataset.h"

/* One contender for each name and binding that occurs, in order. */
GPtrArray *lineup_of(const dataset *results);

/* The bindings that occur in a lineup, inline first. */
GPtrArray *lineup_bindings(const GPtrArray *lineup);

/* By scenario, and then with the inline binding first. */
int lineup_inline_first(const contender *a, const contender *b);

/* The scenario's contender with the name and binding of `like`, or null. */
const contender *lineup_find(const scenario *self, const contender *like);

/* The omission that is why the scenario lacks the pool and binding of `like`, or null. */
const omission *lineup_omission(const dataset *results, const scenario *self,
                                const contender *like);

/* Whether a scenario counts in a pool's mean: one whose workload uses no pool does not. */
bool scenario_uses_pool(const scenario *self);

/* The geometric mean of the speedups of `like` over those that count. NAN unless it has them all: a
 * mean over other scenarios than its neighbours' would invite a false comparison. */
estimate lineup_mean_speedup(scenario *const *scenarios, size_t count, const contender *like);
