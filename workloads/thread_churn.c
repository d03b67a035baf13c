#include "workloads/support/fresh.h"

#include <pthread.h>

WORKLOAD_TIMED void *thread_churn_thread(void *argument) {
    workload_task *task = argument;
    const arpool_plugin *pool = bench_pool(task);
    if (pool->thread_start)
        pool->thread_start();
    fresh_cycle(task, task->param[0]);
    if (pool->thread_end)
        pool->thread_end();
    return NULL;
}

/* Each thread inherits this one's pinning. */
static uint64_t thread_churn_run(void *state, workload_task *task, uint64_t iterations) {
    (void)state;
    for (uint64_t i = 0; i < iterations; i++) {
        pthread_t thread;
        int error = pthread_create(&thread, NULL, thread_churn_thread, task);
        workload_require(!error, "cannot start a thread: %s", strerror(error));
        pthread_join(thread, NULL);
    }
    return iterations * task->param[0];
}

WORKLOAD(thread_churn) = {
    .name = "thread-churn",
    .summary = "short-lived threads, each with one pool of `size` fresh objects",
    .params = PARAMS({"size", 16, 1, 10000000}),
    .run = thread_churn_run,
    .verify = fresh_verify,
};
