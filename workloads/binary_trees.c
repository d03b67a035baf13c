#include "workloads/apps/trees.h"
#include "workloads/support/binding.h"

struct trees_node {
    fresh_object base;
    trees_node *left, *right;
};

static void trees_dealloc(void *object) {
    trees_node *self = object;
    fresh_dealloc(self);
    arpool_release(self->left);
    arpool_release(self->right);
}

static void *trees_open_scope(void *state, workload_task *task) {
    (void)state;
    return bench_push(task);
}

static void trees_close_scope(void *state, workload_task *task, void *scope) {
    (void)state;
    bench_pop(task, scope);
}

/* An autoreleasing constructor, whose node retains its children. */
WORKLOAD_TIMED trees_node *trees_build(workload_task *task, void *scope, long depth) {
    static const arpool_class cls = {"node", sizeof(trees_node), .dealloc = trees_dealloc};
    trees_node *node = bench_new(task, &cls);
    node->base.deaths = &task->deaths;
    if (depth > 0) {
        node->left = arpool_retain(trees_build(task, scope, depth - 1));
        node->right = arpool_retain(trees_build(task, scope, depth - 1));
    }
    return bench_autorelease(task, node);
}

static __attribute__((noinline)) uint64_t trees_count(const trees_node *tree) {
    return tree->left ? 1 + trees_count(tree->left) + trees_count(tree->right) : 1;
}

static workload_demand trees_demand(const long *param) {
    const double bytes_per_node = 80;
    double nodes = trees_nodes(param[0] + 1) + trees_nodes(param[0]);
    for (long depth = TREES_SHALLOWEST; depth <= param[0]; depth += 2)
        nodes += trees_at_depth(depth, param[0]) * trees_nodes(depth);
    return (workload_demand){nodes, .depth = 2,
                             .bytes = bytes_per_node * trees_nodes(param[0] + 1)};
}

WORKLOAD(binary_trees) = {
    .name = "binary-trees",
    .summary = "the allocation benchmark: trees of up to `depth` levels, each in a pool",
    .params = PARAMS({"depth", 10, TREES_SHALLOWEST, 24}),
    .traits = WORKLOAD_IS_REALISTIC | WORKLOAD_NEEDS_POOL,
    .demand = trees_demand,
    .run = trees_run,
    .verify = fresh_verify,
};
