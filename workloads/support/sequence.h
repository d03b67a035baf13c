/* The timed loop of the workloads that differ only in which objects they autorelease. */
#pragma once

#include "workloads/support/binding.h"
#include "workloads/support/objects.h"

/* One pool an iteration, for a state that begins with a live_sequence. */
WORKLOAD_TIMED uint64_t live_sequence_run(void *state, workload_task *task, uint64_t iterations) {
    live_sequence sequence = *(live_sequence *)state;
    for (uint64_t i = 0; i < iterations; i++)
        bench_cycle(task, sequence.entries, sequence.length);
    return iterations * sequence.length;
}
