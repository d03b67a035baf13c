/* A turn is what a run loop does between two sleeps, or a worker for one job. */
#pragma once

#include <arpool/detail/front.h>
#include <arpool/transaction.h>

typedef struct {
    const arpool_plugin *pool;
    void *token;
    size_t outer_transactions; /* explicit ones, which began before it */
} turn;

ARPOOL_API size_t arpool_transaction_depth(void);

/* Commits the explicit transactions past that depth, then flushes; and whether there is need to. */
ARPOOL_API void arpool_transaction_end_turn(size_t outer_depth);
ARPOOL_API bool arpool_transaction_outlasts_turn(size_t outer_depth);

static inline turn turn_begin(const arpool_plugin *pool) {
    return (turn){pool, pool->push(), ARPOOL_THREAD->transactions ? arpool_transaction_depth() : 0};
}

/* Commits what the turn left open, then drains its pool. Either can run deallocs that make more
 * work for the other, and none of that is left for the next turn. */
static inline void turn_end(turn ending) {
    for (;; ending.token = ending.pool->push()) {
        if (ARPOOL_THREAD->transactions)
            arpool_transaction_end_turn(ending.outer_transactions);
        arpool_front_pop(ending.pool, ending.pool->pop, ending.token);
        if (!ARPOOL_THREAD->transactions ||
            !arpool_transaction_outlasts_turn(ending.outer_transactions))
            return;
    }
}

/* A sleeping thread cannot settle, so the objects that others release would wait for it. */
static inline void prepare_to_sleep(const arpool_plugin *pool) {
    while (ARPOOL_THREAD->owner) {
        turn last = turn_begin(pool);
        arpool_disown_all();
        turn_end(last);
    }
}
