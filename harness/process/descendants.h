/* Finds and ends the processes that pools and recorded programs start, also those that leave their
 * process group. */
#pragma once

/* From now on orphans become our children. Those that poolbench was born with do not count. */
void descendants_adopt(void);

/* The name of one that has not ended, or null. Free it. */
char *descendants_first_running(void);

/* Adopts them, and has a signal that ends poolbench end them all first. */
void descendants_watch(void);

/* What to print on such a signal. */
void descendants_set_farewell(const char *message);

/* Kills and reaps every descendant. */
void descendants_end(void);
