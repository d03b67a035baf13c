/* Workloads on a runtime's own plain count, which is kept in the word that the proofs of work read.
 * A contender defines the three operations. */
#pragma once

#include "workloads/direct/direct.h"

static inline void foreign_release(void *object) {
    fresh_object *self = object;
    if (ARPOOL_LIKELY(self->base.refs-- != 0))
        return;
    ++*self->deaths;
    free(self);
}

static void *foreign_push(void);
static void foreign_autorelease(void *object);
static void foreign_pop(void *token);

static void direct_cycle(live_set live) {
    void *pool = foreign_push();
    for (size_t i = 0; i < live.count; i++)
        foreign_autorelease(live.objects[i]);
    __asm__ volatile("" : : : "memory");
    foreign_pop(pool);
}

WORKLOAD_TIMED uint64_t foreign_alloc(void *state, workload_task *task, uint64_t iterations) {
    (void)state;
    long size = task->param[0];
    for (uint64_t i = 0; i < iterations; i++) {
        void *pool = foreign_push();
        for (long made = 0; made < size; made++) {
            fresh_object *object = malloc(sizeof *object);
            workload_require(object, "out of memory");
            *object = (fresh_object){.deaths = &task->deaths};
            foreign_autorelease(object);
        }
        foreign_pop(pool);
    }
    return iterations * size;
}
