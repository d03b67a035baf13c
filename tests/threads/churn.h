/* A random mix of every pool, count and weak operation, on objects that all threads share. */
#pragma once

#include "support.h"

enum { CHURN_THREADS = 8 };

/* One pool's worth. `thread` is below CHURN_THREADS, and no two running threads have the same. */
void churn(unsigned thread, unsigned *seed);

/* Once the other threads have ended: lets go of everything, and requires that all of it died. */
void churn_finish(void);
