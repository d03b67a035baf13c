/* One pass of a workload over a pool, on pinned threads that start together. */
#pragma once

#include "harness/model/request.h"
#include "harness/sample/counters.h"

/* Lets a probe follow each measuring thread. All are optional. */
typedef struct {
    void (*attempt_starts)(void);    /* on thread 0, before the others do anything */
    void (*pool_use_starts)(void);   /* after the workload's set-up */
    void (*timing_changes)(bool on); /* on thread 0, while the others wait */
} pass_observer;

typedef struct {
    double start, end;
    uint64_t ops;
    int cpu;
    double counters[COUNTERS];
} thread_result;

typedef struct {
    uint64_t iterations, ops;
    double seconds; /* from the first start to the last finish */
    long page_faults, context_switches;
    thread_result *threads; /* free it */
} pass_result;

/* `workload` is the request's, as compiled for `pool`. */
pass_result pass_run(const sample_request *request, const workload *workload,
                     const arpool_plugin *pool, const pass_observer *observer);
