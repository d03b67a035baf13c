/* Checks pools from the parent, which has not loaded them. */
#pragma once

#include "harness/plan/plan.h"

/* What check_all_rules says of the pool. */
json_t *check_pool(const pool_info *pool, guint32 seed);

/* Takes each plug-in that breaks a required rule out of the plan, and says why. False if any did.
 */
bool admit_plugins(plan *plan);
