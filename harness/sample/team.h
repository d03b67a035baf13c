/* The measuring threads of a sample: pinned, set up for a workload, and started together. */
#pragma once

#include "harness/model/request.h"
#include "harness/process/child.h"
#include "workloads/workload.h"

typedef struct member member;

typedef struct {
    const workload *workload; /* as compiled for the task's pool */
    workload_task task;       /* each thread gets a copy */
    const json_t *cpus;
    uint32_t layout;
    json_t *reported; /* optional: gains the workload's own counters */
    bool sleeps;      /* in its barrier, whose instructions then hardly vary */
    /* Optional: on each thread, after the workload's set-up. */
    void (*pool_use_starts)(const workload_task *task);
    /* Optional: on each thread, after the pool's thread_end, with the body's data. */
    void (*pool_use_ends)(member *, void *);
} team_options;

/* One run of the workload, on one thread or on all. */
typedef struct {
    double seconds; /* from the first start to the last finish */
    double lost;    /* the part in which the system ran something else in a thread's place */
    uint64_t ops;
    bool has_tick; /* the system's timer interrupted it */
    double on_cpu; /* of one thread only */
} timing;

/* Runs `body` on every thread, between the workload's set-up and its tear-down. The body returns
 * the seconds that it timed, and makes the same calls below on every thread. */
void team_run(const team_options *options, double (*body)(member *, void *), void *data);

unsigned member_index(const member *self);

/* Barriers: the first spins, for those who must leave it together. */
void team_barrier(member *self);
void team_sleep_until_all(member *self);

/* Runs `warm_up` iterations, and then times `iterations` more. Returns the whole team's timing. */
timing team_iterate(member *self, uint64_t warm_up, uint64_t iterations);

/* This thread's part in that. */
timing member_timing(const member *self);

/* The operations of all this thread's runs so far, timed or not. */
uint64_t member_ops(const member *self);

/* Proves that the work so far is done. A barrier must follow. */
void team_verify(member *self);

/* Warms up with ever longer runs, until one lasts `seconds`. Returns the seconds of an iteration.
 */
double team_calibrate(member *self, double seconds);
