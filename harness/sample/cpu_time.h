/* Charges a pool for the CPU time of threads other than the measuring ones. */
#pragma once

/* What a team's slices took, summed over its threads. */
typedef struct {
    double process, members; /* CPU seconds from the first turn to the pool's thread_end */
    double all_ops;          /* done in that time */
    double timed, timed_ops; /* the members' CPU seconds in the timed parts, and their operations */
} cpu_account;

/* The CPU seconds of an operation: the members' own, and all that other threads used. */
double cpu_seconds_per_op(const cpu_account *account);
