#include "workloads/support/fresh.h"

WORKLOAD_TIMED uint64_t temporaries_run(void *state, workload_task *task, uint64_t iterations) {
    (void)state;
    long size = task->param[0], every = task->param[1];
    for (uint64_t i = 0; i < iterations; i++)
        for (long left = size; left > 0; left -= every)
            fresh_cycle(task, left < every ? left : every);
    return iterations * size;
}

WORKLOAD(temporaries) = {
    .name = "temporaries",
    .summary = "a loop of `size` fresh objects, drained `every` so many; at `size`, never inside",
    .params = PARAMS({"size", 100000, 1, 100000000}, {"every", 100, 1, 100000000}),
    .run = temporaries_run,
    .verify = fresh_verify,
};
