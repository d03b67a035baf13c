#pragma once

#include "harness/check/trial.h"

/* Makes a failing script smaller while it fails in the same way, for a few seconds at most. */
void shrink(const trial_options *options, script *failing, trial_result *result);
