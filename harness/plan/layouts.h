/* Where code lies should not matter, so each round draws it afresh. The system moves whole pages.
 * To move code within them, the build links copies of each timed file with different padding:
 * FOLDER/layouts/N/NAME. */
#pragma once

#include <stdbool.h>

enum { CODE_LAYOUTS = 8 }; /* as in PoolbenchAddPool.cmake */

/* Whether the folder has copies of this very file, and not of one that it has since replaced. */
bool layouts_are_current(const char *folder, const char *original);

/* The copy of a file in its own folder. Free it. */
char *layouts_copy(const char *original, unsigned number);
