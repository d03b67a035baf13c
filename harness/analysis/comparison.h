/* Speedups over a baseline, from the rounds that both sides ran back to back. */
#pragma once

#include "harness/analysis/dataset.h"

typedef struct {
    dataset *results;
    const char *baseline; /* the pool's name; empty if there is no pool */
    size_t count;         /* of speedups, for which each interval is widened */
} comparison;

typedef enum { VERDICT_INCONCLUSIVE, VERDICT_FASTER, VERDICT_SLOWER } verdict;
extern const char *const verdict_names[];

/* `baseline` is null, "NAME" or "NAME/BINDING". Refuses one that the results lack. */
comparison compare_with_baseline(dataset *results, const char *baseline);

verdict verdict_of(const contender *self);

/* Why the verdict is inconclusive; empty if it is not. Free it. */
char *reason_of(const comparison *self, const contender *subject);

/* Such as "baseline/call", if some scenario has the baseline. Free it. */
char *baseline_label(const comparison *self);
