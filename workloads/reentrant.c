#include "workloads/support/binding.h"
#include "workloads/support/objects.h"

typedef struct {
    arpool_object base;
    arpool_counting counting;
    int descendants;
} reentrant_object;

static void reentrant_dealloc(void *self);

ARPOOL_INLINE void reentrant_spawn(arpool_counting counting, int descendants) {
    static const arpool_class parent = {"parent", sizeof(reentrant_object), reentrant_dealloc};
    reentrant_object *object = arpool_new_counted(&parent, counting);
    object->counting = counting;
    object->descendants = descendants;
    bench_autorelease(object);
}

WORKLOAD_TIMED void reentrant_dealloc(void *self) {
    const reentrant_object *object = self;
    fresh_deaths++;
    if (object->descendants)
        reentrant_spawn(object->counting, object->descendants - 1);
}

static workload_demand reentrant_demand(const long *param) {
    return (workload_demand){.ops = param[0] * (param[1] + 1)};
}

WORKLOAD_TIMED uint64_t reentrant_run(void *state, const workload_task *task, uint64_t iterations) {
    (void)state;
    for (uint64_t i = 0; i < iterations; i++) {
        void *pool = bench_push();
        for (long made = 0; made < task->param[0]; made++)
            reentrant_spawn(task->counting, (int)task->param[1]);
        bench_pop(pool);
    }
    return iterations * (uint64_t)reentrant_demand(task->param).ops;
}

static void reentrant_tear_down(void *state, const workload_task *task) {
    (void)state;
    fresh_require_deaths(task->iterations * (uint64_t)reentrant_demand(task->param).ops);
}

WORKLOAD(reentrant) = {
    .name = "reentrant",
    .summary = "`size` fresh objects a pool, whose deallocs autorelease a `chain` of more",
    .params = {{"size", 256, 1, 10000000}, {"chain", 3, 0, 1000}},
    .demand = reentrant_demand,
    .run = reentrant_run,
    .tear_down = reentrant_tear_down,
};
