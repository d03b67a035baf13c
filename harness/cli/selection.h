/* What `compare` and `plot` share: the options that say which results to look at, and how. */
#pragma once

#include "harness/analysis/filter.h"
#include "harness/analysis/regression.h"
#include "harness/cli/command.h"

typedef struct {
    char *baseline, *metric;
    GStrv against;
    dataset_filter filter;
    dataset *results, *later; /* the second with --against only */
} selection;

/* As command_parse, and also fills in `self`. */
GStrv selection_parse(selection *self, const command *which, const GOptionEntry *options, int argc,
                      char **argv);

/* Loads and filters the results. Returns the metric. */
metric selection_load(selection *self, GStrv paths);

void selection_clear(selection *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(selection, selection_clear)
