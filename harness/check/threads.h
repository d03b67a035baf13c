#pragma once

#include "harness/check/trial.h"

/* Runs the script on the threads that it asks for. Only inside a trial. */
void threads_run_script(const trial_options *options, const script *steps);
