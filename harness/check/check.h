/* Whether a pool is correct. The calling process must not have used the pool. */
#pragma once

#include "harness/check/rules.h"
#include "harness/check/trial.h"

enum { CHECK_DEFAULT_SEED = 1 };

typedef struct {
    const arpool_plugin *pool;
    guint32 seed;
    double most_entries; /* in one script; 0 until the pool has been timed */
    bool scaled_down;    /* the pool is so slow that some scripts were made smaller */
} checker;

/* Null if the rule holds. Otherwise indented lines: what went wrong, and a small sequence that
 * shows it. */
char *check_one_rule(checker *self, const check_rule *rule);
