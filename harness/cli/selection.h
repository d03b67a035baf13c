/* What `compare` and `plot` share: the options that say which results to look at, and how. */
#pragma once

#include "harness/analysis/filter.h"
#include "harness/analysis/regression.h"

typedef struct {
    char *baseline, *metric;
    GStrv against;
    dataset_filter filter;
    dataset *results, *later; /* the second with --against only */
} selection;

/* Makes the next command_parse fill in `self`. */
void selection_add_options(selection *self);

/* Loads and filters the results. Returns the metric. */
metric selection_load(selection *self, GStrv paths);

void selection_clear(selection *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(selection, selection_clear)
