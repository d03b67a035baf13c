/* The steps of a trial for a pool that allocates objects itself. */
#pragma once

#include "harness/check/trial.h"

/* DO_KEEP_SURVIVORS, DO_CHURN or DO_WEIGH_ENTRIES. Each leaves the pools as it found them. */
void allocation_perform(const arpool_plugin *pool, const script_step *step);
