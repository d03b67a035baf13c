#include "workloads/support/fresh.h"

#define ARPOOL_SERVES_ANY_POOL
#include <arpool/queue.h>

#include <errno.h>

enum { WORKER_QUEUE_JOBS = 256 }; /* submitted before each wait */

/* The worker inherits this thread's pinning, so the time is that of both on one CPU. */
static void worker_queue_set_up(void *state, workload_task *task) {
    arpool_queue **queue = state;
    *queue = arpool_queue_new_with(bench_pool(task), 1);
    workload_require(*queue, "cannot start a worker: %s", strerror(errno));
}

WORKLOAD_TIMED void worker_queue_job(void *context) {
    workload_task *task = context;
    fresh_autorelease(task, task->param[0]);
}

static uint64_t worker_queue_run(void *state, workload_task *task, uint64_t iterations) {
    arpool_queue *queue = *(arpool_queue **)state;
    for (uint64_t i = 0; i < iterations; i++) {
        for (int job = 0; job < WORKER_QUEUE_JOBS; job++)
            arpool_queue_submit(queue, worker_queue_job, task, NULL);
        arpool_queue_wait(queue);
    }
    return iterations * WORKER_QUEUE_JOBS * task->param[0];
}

static void worker_queue_tear_down(void *state, workload_task *task) {
    (void)task;
    arpool_queue_free(*(arpool_queue **)state);
}

static workload_demand worker_queue_demand(const long *param) {
    return (workload_demand){.ops = (double)WORKER_QUEUE_JOBS * param[0]};
}

WORKLOAD(worker_queue) = {
    .name = "worker-queue",
    .summary = "jobs for one worker on the same CPU, each making `size` fresh objects",
    .params = PARAMS({"size", 16, 1, 1000000}),
    .traits = WORKLOAD_NEEDS_PROMPT_POP,
    .demand = worker_queue_demand,
    .state_size = sizeof(arpool_queue *),
    .set_up = worker_queue_set_up,
    .run = worker_queue_run,
    .verify = fresh_verify,
    .tear_down = worker_queue_tear_down,
};
