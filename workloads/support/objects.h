/* The objects that workloads use, and the two proofs of work that go with them. Both kinds have 24
 * bytes, like a small object of a real program. */
#pragma once

#include "workloads/workload.h"

/* A live object outlasts the run. Its count is raised beforehand, far beyond what any run can use
 * up, so that only the pool and the release are timed. */
typedef struct {
    arpool_object base;
    uint64_t releases_per_iteration;
} live_object;

#define LIVE_SPARE_REFERENCES (UINT64_C(1) << 52)

typedef struct {
    void **objects;
    size_t count;
    uint64_t initial_count; /* of each */
} live_set;

/* For the harness: the pool whose `allocate`, if it has one, gives live objects their memory. */
void live_objects_use_pool(const arpool_plugin *pool);

ARPOOL_API live_set live_set_new(size_t count, arpool_counting counting,
                                 uint64_t releases_per_iteration);
ARPOOL_API void live_set_free(live_set *set);

/* Requires each object to have had exactly the releases of so many iterations. */
ARPOOL_API void live_set_require(const live_set *set, uint64_t iterations);

/* Parts of a workload whose state begins with a live_set. The set_up and the demand are for as many
 * objects as the first parameter, each released once an iteration. */
ARPOOL_API void live_set_set_up(void *state, workload_task *task);
ARPOOL_API void live_set_verify(void *state, workload_task *task);
ARPOOL_API void live_set_tear_down(void *state, workload_task *task);
ARPOOL_API workload_demand live_set_demand(const long *param);

/* A pool's worth of entries that name live objects in some pattern. */
typedef struct {
    live_set live;
    void **entries;
    size_t length;
} live_sequence;

/* `length` entries that go through `distinct` objects in turn. */
ARPOOL_API live_sequence live_sequence_new(size_t distinct, size_t length,
                                           arpool_counting counting);

/* The demand of a workload whose parameters are that `distinct` and `length`. */
ARPOOL_API workload_demand live_sequence_demand(const long *param);

/* As for a live_set, for a state that begins with a live_sequence. */
ARPOOL_API void live_sequence_set_up(void *state, workload_task *task);
ARPOOL_API void live_sequence_tear_down(void *state, workload_task *task);

/* A fresh object is made in the run, and counts its own death. */
typedef struct {
    arpool_object base;
    uint64_t *deaths;
} fresh_object;

static inline void fresh_dealloc(void *self) {
    ++*((fresh_object *)self)->deaths;
}

static const arpool_class fresh_class = {
    .name = "fresh", .size = sizeof(fresh_object), .dealloc = fresh_dealloc};

ARPOOL_API void fresh_require(uint64_t made, uint64_t died);

/* The verify of a workload in which each operation adds one to the task's deaths. */
ARPOOL_API void fresh_verify(void *state, workload_task *task);

/* Zeroed memory, or the end of the sample. The second kind shares no page with anything else. */
ARPOOL_API void *workload_array(size_t count, size_t size);
ARPOOL_API void *workload_pages(size_t bytes);

/* For a workload whose state is an array of as many pointers as the first parameter. */
ARPOOL_API void pointer_array_set_up(void *state, workload_task *task);
ARPOOL_API void pointer_array_tear_down(void *state, workload_task *task);

enum { WORKLOAD_PAGE = 4096 };

/* The next of a seeded sequence. */
ARPOOL_API uint64_t workload_random(uint64_t *state);
