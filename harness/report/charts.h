/* Which charts a comparison supports, and what is in them. */
#pragma once

#include "harness/analysis/comparison.h"

/* An array of charts, as chart.h describes them. Release it. */
json_t *charts_of(const comparison *self);

/* Appends the charts of the traces that the runs' details describe. */
void charts_add_traces(json_t *charts, const dataset *results);
