/* Which figures a comparison supports, and what is in them. */
#pragma once

#include "harness/analysis/comparison.h"

/* An array of charts, as chart.h describes them. Release it. */
json_t *figures_of(const comparison *self);

/* Appends the figures of the traces that the runs' details describe. */
void figures_add_traces(json_t *figures, const dataset *results);
