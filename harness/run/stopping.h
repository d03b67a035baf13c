/* When a scenario has had enough rounds. It depends on the width of the intervals and never on what
 * they show, so stopping early does not favour a verdict. */
#pragma once

#include "harness/analysis/dataset.h"
#include "harness/plan/plan.h"

typedef struct {
    int rounds;
    double seconds;
    int first_narrow_round; /* 0 until its intervals have been narrow enough */
} effort;

/* `unsure` starts as null, and keeps what was worked out from the results for the next call. */
bool is_enough(effort *self, const plan *plan, const planned_scenario *where, dataset *results,
               GHashTable **unsure);
