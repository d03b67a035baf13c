/* Ends the processes that pools start, also those that leave their process group. */
#pragma once

/* From now on orphans become our children, and a signal that ends poolbench ends them all first.
 * Children that poolbench was born with are spared. */
void descendants_watch(void);

/* What to print on such a signal. */
void descendants_set_farewell(const char *message);

/* Kills and reaps every descendant. */
void descendants_end(void);
