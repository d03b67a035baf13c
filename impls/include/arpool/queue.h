/* A worker queue with a pool for each job. */
#pragma once

#include <arpool/plugin.h>

typedef struct arpool_queue arpool_queue;

ARPOOL_API arpool_queue *arpool_queue_new_with(const arpool_plugin *pool, unsigned workers);

/* A worker calls run(context) and then destroy(context), unless that is null, in one pool. Any
 * thread or job may submit, and never waits for room. */
ARPOOL_API void arpool_queue_submit(arpool_queue *queue, void (*run)(void *), void *context,
                                    void (*destroy)(void *));

/* Returns when no job is left, and their pools have drained. */
ARPOOL_API void arpool_queue_wait(arpool_queue *queue);

/* Waits, then ends the workers. Null is ignored. */
ARPOOL_API void arpool_queue_free(arpool_queue *queue);

#ifndef ARPOOL_SERVES_ANY_POOL
#include <arpool/arpool.h>

/* One worker runs jobs in the order they came. Returns null, with errno set, if there are to be no
 * workers or they cannot be started. */
ARPOOL_CALLBACK arpool_queue *arpool_queue_new(unsigned workers) {
    return arpool_queue_new_with(ARPOOL_POOL, workers);
}
#endif
