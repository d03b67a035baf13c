/* The command line of `run`. */
#pragma once

#include "harness/cli/command.h"
#include "harness/plan/suite.h"

#include <jansson.h>

extern const command run_command;

typedef struct {
    /* All that decides the plan: an array of values for each option, and for "suite". A run stores
     * this, and --resume reads it. */
    json_t *given;
    char *out, *baseline;
    gboolean resume, dry_run;
} run_options;

run_options run_options_parse(int argc, char **argv);
void run_options_clear(run_options *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(run_options, run_options_clear)

/* An option's values, or null. Free them. */
GStrv run_options_get(const run_options *options, const char *name);

suite *run_options_suite(const run_options *options);
