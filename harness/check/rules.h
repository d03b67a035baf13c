/* The rules that `poolbench check` holds a pool to, simplest first. */
#pragma once

#include "harness/check/script.h"

#include <arpool/plugin.h>

typedef struct {
    const char *name, *statement;
    unsigned promise; /* 0 for a required rule */
    unsigned uses;    /* optional operations, as 1 << action: the rule is for pools that have one */
    bool is_untimed;  /* no timing depends on it, so `run` does not require it */
    const script *scripts; /* up to an empty one */
    unsigned random_scripts;
    script_threads random_threads;
} check_rule;

/* Ends with a null name. */
extern const check_rule check_rules[];

/* Whether the pool has what the rule is about; and whether it has made its promise too. */
bool check_rule_concerns(const check_rule *rule, const arpool_plugin *pool);
bool check_rule_applies(const check_rule *rule, const arpool_plugin *pool);
