#include "workloads/support/binding.h"
#include "workloads/support/objects.h"

#include <arpool/transaction.h>

typedef struct {
    arpool_layer layer;
    uint64_t *deaths;
} transactions_layer;

/* A layer counts as dead only if both of its changes were committed first. */
static void transactions_dealloc(void *object) {
    const transactions_layer *self = object;
    *self->deaths += arpool_layer_get(&self->layer, ARPOOL_LAYER_X) == 1 &&
                     arpool_layer_get(&self->layer, ARPOOL_LAYER_OPACITY) == 1;
}

WORKLOAD_TIMED uint64_t transactions_run(void *state, workload_task *task, uint64_t iterations) {
    static const arpool_class layer_class = {
        .name = "layer", .size = sizeof(transactions_layer), .dealloc = transactions_dealloc};
    (void)state;
    long size = task->param[0];
    for (uint64_t i = 0; i < iterations; i++) {
        void *pool = bench_push(task);
        arpool_transaction_begin();
        for (long made = 0; made < size; made++) {
            arpool_layer *layer = bench_new(task, &layer_class);
            ((transactions_layer *)layer)->deaths = &task->deaths;
            arpool_layer_set(layer, ARPOOL_LAYER_X, 1);
            arpool_transaction_begin();
            arpool_layer_set(layer, ARPOOL_LAYER_OPACITY, 1);
            arpool_transaction_commit();
            bench_autorelease(task, layer);
        }
        arpool_transaction_commit();
        bench_pop(task, pool);
    }
    return iterations * size;
}

WORKLOAD(transactions) = {
    .name = "transactions",
    .summary = "a pool and a transaction of `size` fresh layers, each changed in a nested one too",
    .params = PARAMS({"size", 16, 1, 10000000}),
    .run = transactions_run,
    .verify = fresh_verify,
};
