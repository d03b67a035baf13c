#pragma once

#include "harness/check/trial.h"

/* Runs the script on the threads that it asks for. Only inside a trial. */
void stage_play(const trial_terms *terms, const script *steps);
