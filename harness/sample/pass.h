/* One pass of a workload over a pool, on pinned threads that start together. */
#pragma once

#include "harness/model/request.h"
#include "harness/process/child.h"
#include "harness/sample/counters.h"
#include "workloads/workload.h"

typedef struct {
    const workload *workload; /* as compiled for the task's pool */
    workload_task task;       /* each thread gets a copy */
    const json_t *cpus;
    double seconds; /* to be timed; 0 for one iteration */

    /* Optional, for an observer. */
    void (*pool_use_starts)(void);   /* on each thread, after the workload's set-up */
    void (*timing_changes)(bool on); /* on thread 0, while the others wait */
} pass_options;

typedef struct {
    double seconds;
    uint64_t ops;
    int cpu;
} thread_result;

typedef struct {
    uint64_t ops;
    double seconds; /* from the first start to the last finish */
    double counters[COUNTERS];
    thread_result *threads; /* free it */
} pass_result;

pass_result pass_run(const pass_options *options);
