#pragma once

#include "harness/plan/plan.h"

/* Takes each plug-in that breaks a required rule out of the plan, and says why. False if any did.
 */
bool admit_plugins(plan *plan);
