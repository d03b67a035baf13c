/* Whether a pool is correct. The calling process must not have used the pool. */
#pragma once

#include "harness/check/rules.h"
#include "harness/check/trial.h"

#include <jansson.h>

enum { CHECK_DEFAULT_SEED = 1 };

typedef struct {
    const arpool_plugin *pool;
    guint32 seed;
    double max_entries; /* in one script; 0 until the pool has been timed */
    bool scaled_down;   /* the pool is so slow that some scripts were made smaller */
} checker;

/* Null if the rule holds. Otherwise indented lines: what went wrong, and a small sequence that
 * shows it. */
char *check_one_rule(checker *self, const check_rule *rule);

/* {"text": a line a rule, with the evidence under each that is broken, "broken_rule": the first}.
 * With `required_only`, it tries only what a timing depends on, and says only what is broken. */
json_t *check_all_rules(checker *self, bool required_only);
