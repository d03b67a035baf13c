/* Fresh objects into the binding's pool. */
#pragma once

#include "workloads/support/binding.h"
#include "workloads/support/objects.h"

ARPOOL_INLINE void fresh_autorelease(workload_task *task, long count) {
    arpool_counting counting = task->counting;
    for (long made = 0; made < count; made++)
        bench_autorelease(task, fresh_new(counting, &task->deaths));
}

/* One pool of `count` of them. */
ARPOOL_INLINE void fresh_cycle(workload_task *task, long count) {
    void *pool = bench_push(task);
    fresh_autorelease(task, count);
    bench_pop(task, pool);
}
