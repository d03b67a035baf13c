/* Each thread keeps replacing an object of its own while its neighbour loads it weakly. */
#include "workloads/support/binding.h"
#include "workloads/support/sharing.h"

#include <arpool/weak.h>

typedef struct {
    _Alignas(WORKLOAD_PAGE) arpool_weak reference;
} weak_post;

static void *weak_share(const workload_task *task) {
    return workload_pages(task->threads * sizeof(weak_post));
}

/* A load that finds null is nearly free. So that losing races does not look like speed, an
 * operation always ends in a load that succeeds. */
static void *weak_load_either(arpool_weak *neighbours, arpool_weak *own) {
    arpool_object *object = arpool_weak_load(neighbours);
    if (!object)
        object = arpool_weak_load(own);
    workload_require(object, "a weak reference lost a live object");
    return object;
}

WORKLOAD_TIMED uint64_t weak_run(void *state, const workload_task *task, uint64_t iterations) {
    (void)state;
    weak_post *posts = task->shared;
    arpool_weak *own = &posts[task->thread].reference;
    arpool_weak *neighbours = &posts[(task->thread + 1) % task->threads].reference;
    long size = task->param[0];
    for (uint64_t i = 0; i < iterations; i++) {
        void *object = fresh_new(task->counting);
        arpool_weak_store(own, object);
        void *pool = bench_push();
        for (long loads = 0; loads < size; loads++)
            bench_autorelease(weak_load_either(neighbours, own));
        bench_pop(pool);
        arpool_release(object);
    }
    return iterations * size;
}

static void weak_unshare(const workload_task *task) {
    weak_post *posts = task->shared;
    for (unsigned thread = 0; thread < task->threads; thread++)
        workload_require(!arpool_weak_load(&posts[thread].reference),
                         "an object outlived its last release");
    toll_require(task->threads * task->iterations);
    free(posts);
}

WORKLOAD(weak) = {
    .name = "weak",
    .summary = "pools of `size` weak loads, which race another thread's last release",
    .params = {{"size", 16, 1, 100000000}},
    .traits = WORKLOAD_SHARES_OBJECTS,
    .run = weak_run,
    .tear_down = toll_tear_down,
    .share = weak_share,
    .unshare = weak_unshare,
};
