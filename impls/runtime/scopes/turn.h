/* A turn is what a run loop does between two sleeps, or a worker for one job. */
#pragma once

#include <arpool/detail/front.h>
#include <arpool/transaction.h>

/* Commits the implicit transaction, then drains the pool. Either can run deallocs that make more
 * work for the other, and none of that is left for the next turn. */
static inline void end_turn(const arpool_plugin *pool, void *token) {
    arpool_transaction_flush();
    arpool_front_pop(pool, pool->pop, token);
    while (ARPOOL_UNLIKELY(arpool_transaction_needs_flush())) {
        token = pool->push();
        arpool_transaction_flush();
        arpool_front_pop(pool, pool->pop, token);
    }
}
