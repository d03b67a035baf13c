/* Fresh objects into the binding's pool. */
#pragma once

#include "workloads/support/binding.h"
#include "workloads/support/objects.h"

ARPOOL_INLINE void fresh_autorelease(long count, arpool_counting counting) {
    for (long made = 0; made < count; made++)
        bench_autorelease(fresh_new(counting));
}

/* One pool of `count` of them. */
ARPOOL_INLINE void fresh_cycle(long count, arpool_counting counting) {
    void *pool = bench_push();
    fresh_autorelease(count, counting);
    bench_pop(pool);
}
