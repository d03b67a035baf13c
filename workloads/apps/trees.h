/* The binary-trees benchmark, for any way of managing memory. One iteration builds, walks and drops
 * a tree one deeper than `depth`. It then keeps one of that depth while it does the same with many
 * smaller ones. */
#pragma once

#include "workloads/support/objects.h"

enum { TREES_SHALLOWEST = 4 };

/* For the includer to define. A tree is built in the innermost scope, and ends with it. */
typedef struct trees_node trees_node;
static void *trees_open_scope(void *state, workload_task *task);
static void trees_close_scope(void *state, workload_task *task, void *scope);
static trees_node *trees_build(workload_task *task, void *scope, long depth);
static uint64_t trees_count(const trees_node *tree);

static inline uint64_t trees_nodes(long depth) {
    return (UINT64_C(2) << depth) - 1;
}

static inline uint64_t trees_at_depth(long depth, long deepest) {
    return UINT64_C(1) << (deepest - depth + TREES_SHALLOWEST);
}

static inline uint64_t trees_check(const trees_node *tree, long depth) {
    workload_require(trees_count(tree) == trees_nodes(depth), "a tree has lost nodes");
    return trees_nodes(depth);
}

static inline uint64_t trees_churn(void *state, workload_task *task, long depth) {
    void *scope = trees_open_scope(state, task);
    uint64_t nodes = trees_check(trees_build(task, scope, depth), depth);
    trees_close_scope(state, task, scope);
    return nodes;
}

WORKLOAD_TIMED uint64_t trees_run(void *state, workload_task *task, uint64_t iterations) {
    long deepest = task->param[0];
    uint64_t nodes = 0;
    for (uint64_t i = 0; i < iterations; i++) {
        nodes += trees_churn(state, task, deepest + 1);
        void *scope = trees_open_scope(state, task);
        const trees_node *long_lived = trees_build(task, scope, deepest);
        for (long depth = TREES_SHALLOWEST; depth <= deepest; depth += 2)
            for (uint64_t left = trees_at_depth(depth, deepest); left > 0; left--)
                nodes += trees_churn(state, task, depth);
        nodes += trees_check(long_lived, deepest);
        trees_close_scope(state, task, scope);
    }
    return nodes;
}
