/* binary-trees on APR's arenas: the limit for a design that keeps no counts and runs no dealloc. */
#include "impls/pools/peers/none.c" /* it is a floor too, and no pool */

#include "workloads/apps/trees.h"

#include <apr_general.h>
#include <apr_pools.h>
#include <pthread.h>

/* One for the long-lived tree and one for the others, cleared and used again as APR programs do. */
typedef struct {
    apr_pool_t *arenas[2];
    size_t open;
} arena_state;

struct trees_node {
    trees_node *left, *right;
};

static void *trees_open_scope(void *state, workload_task *task) {
    (void)task;
    arena_state *self = state;
    return self->arenas[self->open++];
}

static void trees_close_scope(void *state, workload_task *task, void *scope) {
    (void)task;
    ((arena_state *)state)->open--;
    apr_pool_clear(scope);
}

WORKLOAD_TIMED trees_node *trees_build(workload_task *task, void *scope, long depth) {
    trees_node *node = apr_palloc(scope, sizeof *node);
    workload_require(node, "out of memory");
    node->left = depth > 0 ? trees_build(task, scope, depth - 1) : NULL;
    node->right = depth > 0 ? trees_build(task, scope, depth - 1) : NULL;
    return node;
}

static __attribute__((noinline)) uint64_t trees_count(const trees_node *tree) {
    return tree->left ? 1 + trees_count(tree->left) + trees_count(tree->right) : 1;
}

static void start_apr(void) {
    workload_require(apr_initialize() == APR_SUCCESS, "APR could not start");
}

static void set_up(void *state, workload_task *task) {
    (void)task;
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start_apr);
    for (size_t i = 0; i < 2; i++)
        workload_require(apr_pool_create_unmanaged(&((arena_state *)state)->arenas[i]) ==
                             APR_SUCCESS,
                         "out of memory");
}

/* The walk of each tree has proved the rest. */
static void verify(void *state, workload_task *task) {
    (void)task;
    workload_require(((arena_state *)state)->open == 0, "an arena was not cleared");
}

static void tear_down(void *state, workload_task *task) {
    (void)task;
    for (size_t i = 0; i < 2; i++)
        apr_pool_destroy(((arena_state *)state)->arenas[i]);
}

DIRECT_BINDING(&arpool_plugin_entry,
               &(const workload){"binary-trees", .params = PARAMS({.name = "depth"}),
                                 .state_size = sizeof(arena_state), .set_up = set_up,
                                 .run = trees_run, .verify = verify, .tear_down = tear_down});
