/* Carries out a plan, one round at a time. */
#pragma once

#include "harness/run/journal.h"

/* False if it had to stop because a row could not be stored, or a file that it measures was
 * replaced. */
bool rounds_run(const plan *plan, journal *journal);
