#include "workloads/support/binding.h"
#include "workloads/support/objects.h"

typedef struct {
    arpool_object base;
    workload_task *task;
    int descendants;
} reentrant_object;

static void reentrant_dealloc(void *self);

ARPOOL_INLINE void reentrant_spawn(workload_task *task, int descendants) {
    static const arpool_class parent = {
        .name = "parent", .size = sizeof(reentrant_object), .dealloc = reentrant_dealloc};
    reentrant_object *object = bench_new(task, &parent);
    object->task = task;
    object->descendants = descendants;
    bench_autorelease(task, object);
}

WORKLOAD_TIMED void reentrant_dealloc(void *self) {
    const reentrant_object *object = self;
    object->task->deaths++;
    if (object->descendants)
        reentrant_spawn(object->task, object->descendants - 1);
}

static workload_demand reentrant_demand(const long *param) {
    return (workload_demand){.ops = param[0] * (param[1] + 1)};
}

WORKLOAD_TIMED uint64_t reentrant_run(void *state, workload_task *task, uint64_t iterations) {
    (void)state;
    for (uint64_t i = 0; i < iterations; i++) {
        void *pool = bench_push(task);
        for (long made = 0; made < task->param[0]; made++)
            reentrant_spawn(task, (int)task->param[1]);
        bench_pop(task, pool);
    }
    return iterations * (uint64_t)reentrant_demand(task->param).ops;
}

WORKLOAD(reentrant) = {
    .name = "reentrant",
    .summary = "`size` fresh objects a pool, whose deallocs autorelease a `chain` of more",
    .params = PARAMS({"size", 256, 1, 10000000}, {"chain", 3, 0, 1000}),
    .demand = reentrant_demand,
    .run = reentrant_run,
    .verify = fresh_verify,
};
