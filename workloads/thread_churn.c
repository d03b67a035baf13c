#include "workloads/support/fresh.h"

#include <pthread.h>

WORKLOAD_TIMED void *thread_churn_visit(void *argument) {
    const workload_task *task = argument;
    bench_thread_start();
    fresh_cycle(task->param[0], task->counting);
    bench_thread_end();
    return (void *)fresh_deaths;
}

/* Each thread inherits this one's pinning. */
static uint64_t thread_churn_run(void *state, const workload_task *task, uint64_t iterations) {
    (void)state;
    for (uint64_t i = 0; i < iterations; i++) {
        pthread_t visitor;
        void *deaths;
        int error = pthread_create(&visitor, NULL, thread_churn_visit, (void *)task);
        workload_require(!error, "cannot start a thread: %s", strerror(error));
        pthread_join(visitor, &deaths);
        fresh_deaths += (uintptr_t)deaths;
    }
    return iterations * task->param[0];
}

WORKLOAD(thread_churn) = {
    .name = "thread-churn",
    .summary = "short-lived threads, each with one pool of `size` fresh objects",
    .params = {{"size", 16, 1, 10000000}},
    .run = thread_churn_run,
    .tear_down = fresh_tear_down,
};
