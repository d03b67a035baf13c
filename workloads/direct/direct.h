/* A direct contender has its own version of a few workloads, written straight on a library or in
 * another language. Beside the pool's ordinary rows, it shows what a layer in between costs. */
#pragma once

#include "workloads/support/objects.h"

/* A workload on a live_set of `size` objects, each released once an iteration. */
#define DIRECT_WORKLOAD(its_name, its_run, ...)                                                    \
    &(const workload) {                                                                            \
        its_name, .params = PARAMS({.name = "size"}, __VA_ARGS__), .state_size = sizeof(live_set), \
                  .set_up = live_set_set_up, .run = its_run, .verify = live_set_verify,            \
                  .tear_down = live_set_tear_down                                                  \
    }

#define DIRECT_FILL DIRECT_WORKLOAD("fill", direct_fill, {0})

#define DIRECT_ALLOC(its_run)                                                                      \
    &(const workload) {                                                                            \
        "alloc", .params = PARAMS({.name = "size"}), .run = (its_run), .verify = fresh_verify      \
    }

/* One pool of DIRECT_FILL, for the contender to define. */
static void direct_cycle(live_set live);

WORKLOAD_TIMED uint64_t direct_fill(void *state, workload_task *task, uint64_t iterations) {
    (void)task;
    live_set live = *(live_set *)state;
    for (uint64_t i = 0; i < iterations; i++) {
        direct_cycle(live);
        __asm__ volatile("" : : : "memory");
    }
    return iterations * live.count;
}
