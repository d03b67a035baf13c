#include "harness/analysis/regression.h"

#include <math.h>

/* Beyond this, pools no longer follow the control at all. */
#define MAX_DRIFT log(1.2)

static const scenario *scenario_at(const dataset *results, guint index) {
    return index < results->scenarios->len ? results->scenarios->pdata[index] : NULL;
}

static const contender *contender_at(const scenario *self, guint index) {
    return self && index < self->contenders->len ? self->contenders->pdata[index] : NULL;
}

static void add_change(regression_check *self, const contender *before, const contender *after) {
    change added = {before, after, NAN, {NAN, NAN, NAN}, .reason = REASON_NONE};
    if (!before || !after)
        added.reason = before ? REASON_ONLY_OLD : REASON_ONLY_NEW;
    else if (!before->medians || !after->medians)
        added.reason = after->medians ? REASON_FAILED_OLD : REASON_FAILED_NEW;
    self->matched += added.reason == REASON_NONE;
    g_array_append_val(self->changes, added);
}

/* Either scenario may be null. */
static void match_contenders(regression_check *self, const scenario *before,
                             const scenario *after) {
    for (guint i = 0, j = 0;;) {
        const contender *old = contender_at(before, i), *new = contender_at(after, j);
        if (!old && !new)
            return;
        int order = !old ? 1 : !new ? -1 : contender_order(old, new);
        add_change(self, order <= 0 ? old : NULL, order >= 0 ? new : NULL);
        i += order <= 0;
        j += order >= 0;
    }
}

/* The conditions in which it differs from a neighbour that is otherwise the same. */
static axis_set telling_conditions(const dataset *results, guint index) {
    axis_set telling = 0;
    for (int step = -1; step <= 1; step += 2) {
        const scenario *other = scenario_at(results, index + step);
        axis_set differences =
            other ? setup_differences(&other->setup, &scenario_at(results, index)->setup) : 0;
        telling |= differences & ~axes_with(AXIS_CONDITION) ? 0 : differences;
    }
    return telling;
}

/* CI machines change their names, so a condition must match only where a side has several. */
static void match_scenarios(regression_check *self) {
    for (guint i = 0, j = 0;;) {
        const scenario *old = scenario_at(self->before, i), *new = scenario_at(self->after, j);
        if (!old && !new)
            return;
        int order =
            !old   ? 1
            : !new ? -1
                   : setup_order(&old->setup, &new->setup,
                                 ~axes_with(AXIS_CONDITION) | telling_conditions(self->before, i) |
                                     telling_conditions(self->after, j));
        match_contenders(self, order <= 0 ? old : NULL, order >= 0 ? new : NULL);
        i += order <= 0;
        j += order >= 0;
    }
}

static double log_change(const contender *before, const contender *after, metric which) {
    return log(median_of(after, which) / median_of(before, which));
}

/* Format 1 has no control, so the floor stands in: that of the same scenario if there is one. */
static double floor_drift(const GPtrArray *floors, const change *subject) {
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(double));
    g_autoptr(GArray) near = g_array_new(FALSE, FALSE, sizeof(double));
    for (guint i = 0; i < floors->len; i++) {
        const change *each = floors->pdata[i];
        double drift = log_change(each->before, each->after, METRIC_COST);
        g_array_append_val(each->after->scenario == subject->after->scenario ? near : all, drift);
    }
    GArray *chosen = near->len ? near : all;
    return median((double *)chosen->data, chosen->len);
}

/* Each over its own round's control, if `controlled`. */
static GArray *log_figures(const contender *self, metric which, bool controlled) {
    GArray *figures = g_array_sized_new(FALSE, FALSE, sizeof(double), self->samples->len);
    for (guint i = 0; i < self->samples->len; i++) {
        const double *values = ((sample *)self->samples->pdata[i])->metrics;
        double figure = log(values[which] / (controlled ? values[METRIC_CONTROL] : 1));
        if (isfinite(figure))
            g_array_append_val(figures, figure);
    }
    return figures;
}

static void measure_growth(const regression_check *self, change *subject, const GPtrArray *floors) {
    if (metrics[self->metric].flags & METRIC_EXACT) {
        subject->growth = estimate_exact(log_change(subject->before, subject->after, self->metric));
        return;
    }
    bool is_time = self->metric == METRIC_COST;
    subject->drift = is_time ? log_change(subject->before, subject->after, METRIC_CONTROL) : NAN;
    bool controlled = !isnan(subject->drift);
    g_autoptr(GArray) before = log_figures(subject->before, self->metric, controlled);
    g_autoptr(GArray) after = log_figures(subject->after, self->metric, controlled);
    if (is_time && !controlled)
        subject->drift = floor_drift(floors, subject);
    for (guint i = 0; !controlled && !isnan(subject->drift) && i < after->len; i++)
        g_array_index(after, double, i) -= subject->drift;
    subject->growth = estimate_shift((double *)before->data, before->len, (double *)after->data,
                                     after->len, self->matched);
}

estimate change_speedup(const change *self) {
    return (estimate){exp(-self->growth.value), exp(-self->growth.high), exp(-self->growth.low)};
}

/* A pool may feel the machine's change anywhere from not at all to twice as much as the control
 * does. So the drift is also the doubt that a verdict must clear. */
static void judge(regression_check *self, change *subject) {
    estimate growth = subject->growth, speedup = change_speedup(subject);
    double doubt = fmax(fabs(subject->drift), 0);
    if (subject->after->is_floor)
        subject->reason = REASON_FLOOR;
    else if (isnan(growth.low))
        subject->reason = REASON_TOO_FEW_ROUNDS;
    else if (doubt > MAX_DRIFT)
        subject->reason = REASON_TOO_MUCH_DRIFT;
    else if (verdict_on(speedup, 0) == VERDICT_INCONCLUSIVE)
        subject->reason = reason_for_no_difference(speedup);
    else if ((subject->verdict = verdict_on(speedup, doubt)) == VERDICT_INCONCLUSIVE)
        subject->reason = REASON_DRIFT;
    subject->regressed =
        subject->verdict == VERDICT_SLOWER && 100 * expm1(growth.value) > self->limit_percent;

    self->regressions += subject->regressed;
    self->with_interval += !isnan(growth.low);
    self->too_much_drift += subject->reason == REASON_TOO_MUCH_DRIFT;
    self->without_control += self->metric == METRIC_COST && isnan(subject->drift);
    if (doubt > fabs(self->largest_drift))
        self->largest_drift = subject->drift;
}

regression_check *regression_new(const dataset *before, const dataset *after, metric which,
                                 double limit_percent) {
    regression_check *self = g_new(regression_check, 1);
    *self = (regression_check){before, after, which, limit_percent,
                               .changes = g_array_new(FALSE, FALSE, sizeof(change))};
    match_scenarios(self);
    change *changes = (change *)self->changes->data;
    g_autoptr(GPtrArray) floors = g_ptr_array_new();
    for (guint i = 0; i < self->changes->len; i++)
        if (!changes[i].reason && changes[i].after->is_floor)
            g_ptr_array_add(floors, &changes[i]);
    for (guint i = 0; i < self->changes->len; i++)
        if (!changes[i].reason) {
            measure_growth(self, &changes[i], floors);
            judge(self, &changes[i]);
        }
    return self;
}

void regression_free(regression_check *self) {
    g_array_unref(self->changes);
    g_free(self);
}

static gboolean has_impl(const void *each, const void *impl) {
    return ((const contender *)each)->setup.of[AXIS_IMPL] == impl;
}

size_t count_broken(const dataset *results, const dataset *before) {
    size_t broken = 0;
    for (guint i = 0; i < results->contenders->len; i++)
        broken += ((contender *)results->contenders->pdata[i])->failures > 0;
    for (guint i = 0; i < results->omissions->len; i++) {
        const omission *each = &g_array_index(results->omissions, omission, i);
        broken += each->broke_rule &&
                  (!before || g_ptr_array_find_with_equal_func(
                                  before->contenders, each->where.of[AXIS_IMPL], has_impl, NULL));
    }
    return broken;
}

bool regression_failed(const regression_check *self) {
    return !isnan(self->limit_percent) &&
           (self->regressions || count_broken(self->after, self->before));
}

bool exceeds_limit(const contender *subject, double limit_percent) {
    return verdict_of(subject) == VERDICT_SLOWER &&
           100 * (1 / subject->speedup.value - 1) > limit_percent;
}
