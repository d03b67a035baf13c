/* The objects that workloads use, and the two proofs of work that go with them. */
#pragma once

#include "workloads/workload.h"

/* 24 bytes, like a small object of a real program. */
typedef struct {
    arpool_object base;
    uint64_t value;
} bench_object;

/* Live objects outlast the run. Their counts are raised beforehand by the releases they are due,
 * so that only the pool and the release are timed. */
typedef struct {
    void **objects;
    size_t count;
} live_set;

ARPOOL_API live_set live_set_new(size_t count, arpool_counting counting, uint64_t releases_each);

/* Requires every count to be back at 1, then frees the objects. */
ARPOOL_API void live_set_finish(live_set *set);

/* The same as a tear_down, for a state that begins with a live_set. */
ARPOOL_API void live_set_tear_down(void *state, const workload_task *task);

/* The demand of a workload whose first parameter counts both its live objects and its entries. */
ARPOOL_API workload_demand live_set_demand(const long *param);

/* Fresh objects are made in the run and die in it. Each thread counts the deaths it causes. */
ARPOOL_API ARPOOL_THREAD_LOCAL uint64_t fresh_deaths;

static inline void fresh_dealloc(void *self) {
    (void)self;
    fresh_deaths++;
}

ARPOOL_INLINE bench_object *fresh_new(arpool_counting counting) {
    static const arpool_class fresh_class = {"fresh", sizeof(bench_object), fresh_dealloc};
    return arpool_new_counted(&fresh_class, counting);
}

/* Requires this many deaths on this thread since the last call. */
ARPOOL_API void fresh_require_deaths(uint64_t made);

/* The same as a tear_down, for a workload that makes as many an iteration as its first parameter.
 */
ARPOOL_API void fresh_tear_down(void *state, const workload_task *task);

/* calloc that ends the sample when memory runs out. */
ARPOOL_API void *workload_array(size_t count, size_t size);

/* The next of a seeded sequence. */
ARPOOL_API uint64_t workload_random(uint64_t *state);

/* A pool's worth of entries that name live objects in some pattern. */
typedef struct {
    live_set live;
    void **entries;
    size_t length;
} live_sequence;

/* `length` entries that go through `distinct` objects in turn, for `passes` passes. */
ARPOOL_API live_sequence live_sequence_new(size_t distinct, size_t length, arpool_counting counting,
                                           uint64_t passes);

/* The demand of a workload whose parameters are that `distinct` and `length`. */
ARPOOL_API workload_demand live_sequence_demand(const long *param);

/* For a state that begins with a live_sequence. The set_up names each of as many objects as the
 * first parameter once. */
ARPOOL_API void live_sequence_set_up(void *state, const workload_task *task);
ARPOOL_API void live_sequence_tear_down(void *state, const workload_task *task);
