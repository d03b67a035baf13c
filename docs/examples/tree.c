/* A workload: builds a tree of autoreleased nodes in a pool, and keeps none of it. */
#include "workloads/support/fresh.h"

enum { TREE_DEPTH, TREE_FANOUT }; /* the parameters, in the order of .params */

typedef struct {
    uint64_t leaves;
} tree_state;

/* Returns how many nodes it made. */
WORKLOAD_TIMED uint64_t tree_build(tree_state *self, workload_task *task, long depth) {
    uint64_t nodes = 1;
    for (long child = 0; depth > 0 && child < task->param[TREE_FANOUT]; child++)
        nodes += tree_build(self, task, depth - 1);
    self->leaves += depth == 0;
    bench_autorelease(task, fresh_new(task, task->counting, &task->deaths));
    return nodes;
}

WORKLOAD_TIMED uint64_t tree_run(void *state, workload_task *task, uint64_t iterations) {
    uint64_t ops = 0;
    for (uint64_t i = 0; i < iterations; i++) {
        void *pool = bench_push(task);
        ops += tree_build(state, task, task->param[TREE_DEPTH]);
        bench_pop(task, pool);
    }
    return ops;
}

static void tree_verify(void *state, workload_task *task) {
    const tree_state *self = state;
    fresh_require(task->ops, task->deaths);
    workload_report(task, "leaves", (double)self->leaves / (double)task->iterations);
}

static workload_demand tree_demand(const long *param) {
    double nodes = 1;
    for (long level = 0; level < param[TREE_DEPTH]; level++)
        nodes = 1 + nodes * (double)param[TREE_FANOUT];
    return (workload_demand){.ops = nodes, .depth = 1};
}

WORKLOAD(tree) = {
    .name = "tree",
    .summary = "a pool with a tree of `depth` levels, whose nodes have `fanout` children",
    .params = PARAMS({"depth", 4, 0, 12}, {"fanout", 3, 1, 4}),
    .demand = tree_demand,
    .state_size = sizeof(tree_state),
    .run = tree_run,
    .verify = tree_verify,
};
