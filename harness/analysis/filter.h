/* The part of the results that a command was asked to look at. */
#pragma once

#include "harness/analysis/dataset.h"

/* Each holds lists such as "flat,dedup*", or is null for all. */
typedef struct {
    GStrv impl, workload, binding;
} dataset_filter;

/* Drops the rest from `self`, and from `other` if that is given. The contenders that `baseline`
 * names stay, as does what a traced program ran on. Refuses a name that neither dataset has, and a
 * filter that leaves nothing. */
void dataset_keep(dataset *self, dataset *other, const dataset_filter *filter,
                  const char *baseline);
