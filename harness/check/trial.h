/* A trial runs one script in a process of its own, so a pool may crash or hang in it. */
#pragma once

#include "harness/check/script.h"

#include <arpool/plugin.h>

typedef enum {
    FAULT_NONE,
    FAULT_EARLY,
    FAULT_MISSED,
    FAULT_EXTRA,
    FAULT_ORDER,
    FAULT_BACKLOG,
    FAULT_LONG_PAUSE,
    FAULT_MEMORY,
    FAULT_CLAIM,
    FAULT_ANSWER,
    FAULT_BAD_TOKEN_TAKEN,
    FAULT_CRASH,
    FAULT_HANG,
} trial_fault;

typedef struct {
    const arpool_plugin *pool;
    bool checks_order;
    double limit_seconds;
    bool checks_pause;
} trial_options;

typedef struct {
    trial_fault fault;
    char what[200];
    char output[400]; /* the start of what the process printed */
} trial_result;

trial_result trial_run(const trial_options *options, const script *steps);

/* The seconds that an entry costs the pool, at best. 0 if the pool fails. */
double trial_entry_cost(const trial_options *options);

/* For the code that runs inside a trial. */
G_NORETURN void trial_fail(trial_fault fault, const char *format, ...) G_GNUC_PRINTF(2, 3);
void trial_expect_stop(void);
