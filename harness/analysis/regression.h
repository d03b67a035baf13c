/* The regression check between two separate runs: how each contender's cost changed.
 *
 * The machine changes between runs too. That drift is read from a control that shares no code with
 * the pools, so no pool is blamed or excused because of another. docs/comparing.md has the cases.
 */
#pragma once

#include "harness/analysis/comparison.h"

/* Changes of cost are logarithms, above 0 for slower, and NAN where unknown. */
typedef struct {
    const contender *before, *after; /* one is null if the other has no match */
    double drift;
    estimate growth; /* drift taken out */
    verdict verdict;
    verdict_reason reason;
    bool regressed;
} change;

typedef struct {
    const dataset *before, *after;
    metric metric;
    double limit_percent; /* NAN if there is none */
    GArray *changes;      /* in scenario order */
    size_t matched, with_interval, regressions;
    size_t without_control, too_much_drift;
    double largest_drift;
} regression_check;

regression_check *regression_new(const dataset *before, const dataset *after, metric which,
                                 double limit_percent);
void regression_free(regression_check *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(regression_check, regression_free)

static inline const contender *change_subject(const change *self) {
    return self->after ?: self->before;
}

/* Of the new run over the old. */
estimate change_speedup(const change *self);

/* Whether a limit was given, and a pool regressed past it, or broke in the new run. */
bool regression_failed(const regression_check *self);

/* The check within one run: whether a contender is shown to cost this much more than its baseline.
 */
bool exceeds_limit(const contender *subject, double limit_percent);

/* Contenders with a failed sample, and those left out for breaking a rule. Of the latter, only
 * those that `before` has count, if it is given. */
size_t count_broken(const dataset *results, const dataset *before);
