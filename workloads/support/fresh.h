/* Fresh objects into the binding's pool. */
#pragma once

#include "workloads/support/binding.h"
#include "workloads/support/objects.h"

ARPOOL_INLINE fresh_object *fresh_new(const workload_task *task, arpool_counting counting,
                                      uint64_t *deaths) {
    fresh_object *object = bench_new_sized(task, &fresh_class, sizeof *object, counting);
    object->deaths = deaths;
    return object;
}

ARPOOL_INLINE void fresh_autorelease(workload_task *task, long count) {
    arpool_counting counting = task->counting;
    for (long made = 0; made < count; made++)
        bench_autorelease(task, fresh_new(task, counting, &task->deaths));
}

/* One pool of `count` of them. */
ARPOOL_INLINE void fresh_cycle(workload_task *task, long count) {
    void *pool = bench_push(task);
    fresh_autorelease(task, count);
    bench_pop(task, pool);
}
