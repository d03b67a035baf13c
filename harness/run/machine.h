/* What the figures depend on besides the pools: the machine, its state and the build. */
#pragma once

#include "harness/plan/plan.h"

/* Sets "machine", "build" and "warnings" in a run's details, and says the warnings. */
void machine_describe(json_t *details, const plan *plan);

/* Adds the machine and the environment variables that bear on the figures. */
void machine_add_environment(inputs *watched);
