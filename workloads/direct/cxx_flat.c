/* The workload around cxx.cpp, for the contract's headers are C. */
#include "workloads/support/objects.h"

#include <arpool/arpool.h>

void cxx_cycles(arpool_counting counting, uint64_t iterations, long size, uint64_t *deaths);

static uint64_t cxx_alloc(void *state, workload_task *task, uint64_t iterations) {
    (void)state;
    cxx_cycles(task->counting, iterations, task->param[0], &task->deaths);
    return iterations * task->param[0];
}

DIRECT_BINDING(ARPOOL_POOL, &(const workload){"alloc", .params = PARAMS({.name = "size"}),
                                              .run = cxx_alloc, .verify = fresh_verify});
