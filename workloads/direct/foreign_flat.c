/* Another runtime's objects in flat. */
#include "workloads/direct/foreign.h"

#include <arpool/foreign.h>

static void direct_cycle(live_set live) {
    arpool_token pool = arpool_push();
    for (size_t i = 0; i < live.count; i++)
        arpool_autorelease_foreign(live.objects[i], foreign_release);
    __asm__ volatile("" : : : "memory");
    arpool_pop_foreign(pool, foreign_release);
}

DIRECT_BINDING(ARPOOL_POOL, DIRECT_FILL);
