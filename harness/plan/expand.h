/* Between plan.c and expand.c. */
#pragma once

#include "harness/plan/plan.h"

enum { MOST_SCENARIOS = 20000 };

/* Adds a scenario for each combination of a section's values. */
void expand_section(plan *plan, const suite *suite, const section *section, pool_catalog *catalog);

/* Adds the pools that can run it, and notes the others. A scenario that the plan already has gains
 * the new contenders. Takes the scenario. */
void plan_add(plan *self, planned_scenario *added, const GPtrArray *pools, unsigned bindings,
              bool patient);
