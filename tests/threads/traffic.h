/* Work for the nursery: chains of objects of many sizes pass between threads, and die a part at a
 * time. So slabs fill, are adopted, evicted and claimed again, and go back to the system. */
#pragma once

#include "support.h"

#include <signal.h>

/* Where this thread is, for a signal handler. */
enum { ELSEWHERE, IN_REFILL, IN_REMOTE_FREE, TRAFFIC_PHASES };
extern __thread volatile sig_atomic_t traffic_phase;

typedef struct {
    long adoptions; /* of a slab, by a thread that was freeing another's objects */
    long returns;   /* of memory to the system */
} traffic_totals;

/* It uses no pool, so one pool's program is enough. */
static inline bool traffic_is_worth_running(void) {
    return strcmp(ARPOOL_POOL->name, "flat") == 0;
}

/* One step. It has the signature of churn, and ignores `thread`. */
void traffic(unsigned thread, unsigned *seed);

/* Once the other threads have ended: lets go of everything, and requires that all of it died. */
traffic_totals traffic_finish(void);
