/* Checks a pool from a process that has not loaded it. */
#pragma once

#include "harness/plan/pools.h"

typedef struct {
    char *text;        /* a line a rule, with the evidence under each that is broken */
    char *broken_rule; /* the first, or null if the pool passed */
} check_report;

/* With `required_only`, the text has nothing but what is broken. */
check_report check_pool(const pool_info *pool, guint32 seed, bool required_only);
void check_report_clear(check_report *report);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(check_report, check_report_clear)

/* The child's side: the hidden command "check-pool". */
int check_pool_main(int argc, char **argv);
