/* Each thread keeps replacing an object of its own while its neighbour loads it weakly. */
#include "workloads/support/binding.h"
#include "workloads/support/objects.h"

#include <arpool/weak.h>

typedef struct {
    _Alignas(WORKLOAD_PAGE) arpool_weak reference;
    _Alignas(WORKLOAD_PAGE / 2) uint64_t deaths;
} weak_slot;

static void *weak_share(workload_task *task) {
    return workload_pages(task->threads * sizeof(weak_slot));
}

/* Either thread may make the last release. */
static void weak_dealloc(void *self) {
    __atomic_fetch_add(((fresh_object *)self)->deaths, 1, __ATOMIC_RELAXED);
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

WORKLOAD_TIMED uint64_t weak_run(void *state, workload_task *task, uint64_t iterations) {
    static const arpool_class weak_class = {
        .name = "fresh", .size = sizeof(fresh_object), .dealloc = weak_dealloc};
    (void)state;
    weak_slot *slots = task->shared;
    arpool_weak *own = &slots[task->thread].reference;
    arpool_weak *neighbours = &slots[(task->thread + 1) % task->threads].reference;
    long size = task->param[0];
    for (uint64_t i = 0; i < iterations; i++) {
        fresh_object *object = arpool_new_counted(&weak_class, task->counting);
        object->deaths = &slots[task->thread].deaths;
        arpool_weak_store(own, object);
        void *pool = bench_push(task);
        for (long loads = 0; loads < size; loads++)
            bench_autorelease(task, weak_load_either(neighbours, own));
        bench_pop(task, pool);
        arpool_release(object);
    }
    return iterations * size;
}

static void weak_verify(void *state, workload_task *task) {
    (void)state;
    weak_slot *own = (weak_slot *)task->shared + task->thread;
    workload_require(!arpool_weak_load(&own->reference), "an object outlived its last release");
    fresh_require(task->iterations, own->deaths);
}

static void weak_unshare(workload_task *task) {
    free(task->shared);
}

WORKLOAD(weak) = {
    .name = "weak",
    .summary = "pools of `size` weak loads, which race another thread's last release",
    .params = PARAMS({"size", 16, 1, 100000000}),
    .traits = WORKLOAD_SHARES_OBJECTS,
    .run = weak_run,
    .verify = weak_verify,
    .share = weak_share,
    .unshare = weak_unshare,
};
