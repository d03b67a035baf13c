/* Speedups over a baseline, from the rounds in which both sides ran. */
#pragma once

#include "harness/analysis/dataset.h"

typedef struct {
    dataset *results;
    metric metric;
    const char *baseline; /* a contender's name or a build's label; empty if there is no pool */
    const char *binding;  /* the baseline's, if one was asked for; else each contender's own */
    bool baseline_is_build;
    size_t count; /* of speedups, for which each interval is widened */
    size_t with_interval;
} comparison;

typedef enum { VERDICT_INCONCLUSIVE, VERDICT_FASTER, VERDICT_SLOWER } verdict;

/* Why a verdict is inconclusive. */
typedef enum {
    REASON_NONE,
    REASON_INCLUDES_ONE,
    REASON_TOO_CLOSE,
    REASON_TOO_FEW_ROUNDS,
    REASON_FAILED,
    REASON_FLOOR,
    REASON_IS_BASELINE,
    REASON_NO_BASELINE,
    REASON_NO_BASELINE_IN_BINDING,
    REASON_BASELINE_FAILED,
    REASON_NO_SHARED_ROUND,

    /* Between two runs. */
    REASON_ONLY_OLD,
    REASON_ONLY_NEW,
    REASON_FAILED_OLD,
    REASON_FAILED_NEW,
    REASON_DRIFT,
    REASON_TOO_MUCH_DRIFT,
    REASON_COUNT
} verdict_reason;

/* `baseline` is null, "NAME" or "NAME/BINDING". Refuses one that the results lack. */
comparison compare_with_baseline(dataset *results, const char *baseline, metric which);

bool has_baseline(dataset *results, const char *request);

/* Over any other contender of its scenario. `pairs`, if given, gets the rounds that they share. */
estimate speedup_over(const comparison *self, const contender *subject, const contender *other,
                      int *pairs);

/* Whether a speedup is a real difference. Its interval must clear 1 by 0.1%, since less comes from
 * the harness as easily as from the pools, and by `doubt`, a logarithm. */
verdict verdict_on(estimate speedup, double doubt);

/* The floor has none. */
verdict verdict_of(const contender *self);
verdict_reason reason_for_no_difference(estimate speedup);
verdict_reason reason_of(const comparison *self, const contender *subject);
