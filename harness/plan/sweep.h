/* --set, for a setting of the pools: one contender for each value. */
#pragma once

#include "harness/plan/pools.h"
#include "harness/plan/suite.h"

/* Replaces each pool that has the setting with a copy for each value. Says whether any has it. */
bool sweep_pools(pool_catalog *catalog, GPtrArray *pools, const char *name, const setting *values);
