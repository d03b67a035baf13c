/* The command line of `run`. */
#pragma once

#include "harness/cli/command.h"
#include "harness/plan/suite.h"

extern const command run_command;

typedef struct {
    suite *suite;
    GStrv plugins;
    char *out, *shard;
    gboolean resume, dry_run;
    GPtrArray *arguments; /* what decides the plan, the seed apart, as words of a command */
} run_options;

run_options run_options_parse(int argc, char **argv);
void run_options_clear(run_options *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(run_options, run_options_clear)
