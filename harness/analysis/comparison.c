#include "harness/analysis/comparison.h"

#include "harness/support/message.h"
#include "harness/support/values.h"

#include <math.h>

static bool same_name(const char *a, const char *b) {
    return g_ascii_strcasecmp(a, b) == 0;
}

/* What follows the @ in "flat@old". */
static const char *build_label(const contender *self) {
    const char *at = strrchr(self->name, '@');
    return at ? at + 1 : "";
}

static size_t pool_name_length(const contender *self) {
    const char *label = build_label(self);
    return *label ? (size_t)(label - 1 - self->name) : strlen(self->name);
}

static bool can_be_baseline(const comparison *self, const contender *each) {
    if (self->binding && !same_name(self->binding, each->setup.of[AXIS_BINDING]))
        return false;
    if (self->baseline_is_build)
        return same_name(self->baseline, build_label(each));
    return same_name(self->baseline, each->name) ||
           same_name(self->baseline, each->setup.of[AXIS_IMPL]);
}

/* Also takes the results' own spelling. */
static bool find_baseline(comparison *self, const char *name) {
    for (int is_build = 0; is_build <= (*name != 0); is_build++)
        for (guint i = 0; i < self->results->contenders->len; i++) {
            const contender *each = self->results->contenders->pdata[i];
            self->baseline = name;
            self->baseline_is_build = is_build;
            if (!can_be_baseline(self, each))
                continue;
            self->baseline = is_build                      ? build_label(each)
                             : same_name(name, each->name) ? each->name
                                                           : each->setup.of[AXIS_IMPL];
            return true;
        }
    return false;
}

static G_NORETURN void refuse_baseline(const dataset *results, const char *name) {
    g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(0, NULL, TRUE);
    for (guint i = 0; i < results->contenders->len; i++) {
        const contender *each = results->contenders->pdata[i];
        add_once(names, each->name);
    }
    refuse("%s", describe_unknown("baseline", name, (const char *const *)names->pdata));
}

static bool find_request(comparison *self, const char *request) {
    if (find_baseline(self, request))
        return true;
    const char *slash = strrchr(request, '/');
    if (!slash)
        return false;
    g_autofree char *name = g_strndup(request, slash - request);
    self->binding = slash + 1;
    return find_baseline(self, name);
}

bool has_baseline(dataset *results, const char *request) {
    return find_request(&(comparison){.results = results}, request);
}

static void choose_baseline(comparison *self, const char *request) {
    if (find_request(self, request ?: "baseline"))
        return;
    if (!request) {
        find_baseline(self, self->results->first_pool ?: "");
        return;
    }
    g_autofree char *name =
        self->binding ? g_strndup(request, self->binding - 1 - request) : g_strdup(request);
    if (!has_baseline(self->results, name))
        refuse_baseline(self->results, name);
    refuse("there is no binding '%s' of '%s'", self->binding, name);
}

/* Bindings are crossed only on request. Of several builds, the subject's own is preferred, since
 * only rounds of one run form pairs. */
static const contender *baseline_for(const comparison *self, const contender *subject,
                                     bool any_binding) {
    const contender *best = NULL;
    int best_fit = -1;
    for (guint i = 0; i < subject->scenario->contenders->len; i++) {
        const contender *each = subject->scenario->contenders->pdata[i];
        axis_set differences = setup_differences(&each->setup, &subject->setup);
        bool crosses = differences & AXIS_BIT(AXIS_BINDING);
        bool may_cross =
            any_binding || self->binding || (each->fixed | subject->fixed) & AXIS_BIT(AXIS_BINDING);
        int fit = (each == subject) + 2 * !(differences & AXIS_BIT(AXIS_BUILD)) + 4 * !crosses;
        if (fit <= best_fit || (crosses && !may_cross) || !can_be_baseline(self, each))
            continue;
        size_t length = pool_name_length(subject);
        if (self->baseline_is_build &&
            (length != pool_name_length(each) || strncmp(each->name, subject->name, length) != 0))
            continue;
        best = each;
        best_fit = fit;
    }
    return best;
}

estimate speedup_over(const comparison *self, const contender *subject, const contender *other,
                      int *pairs) {
    g_autoptr(GArray) ratios = paired_log_ratios(other, subject, self->metric);
    if (pairs)
        *pairs = (int)ratios->len;
    estimate logs = estimate_median((double *)ratios->data, ratios->len, self->count);
    return estimate_exp(metrics[self->metric].flags & METRIC_EXACT ? estimate_exact(logs.value)
                                                                   : logs);
}

static void measure_speedup(comparison *self, contender *subject) {
    subject->pairs = 0;
    subject->speedup = (estimate){NAN, NAN, NAN};
    if (!subject->baseline)
        return;
    subject->speedup = speedup_over(self, subject, subject->baseline, &subject->pairs);
    self->with_interval += subject != subject->baseline && !isnan(subject->speedup.low);
}

comparison compare_with_baseline(dataset *results, const char *baseline, metric which) {
    comparison self = {results, .metric = which};
    choose_baseline(&self, baseline);
    for (guint i = 0; i < results->contenders->len; i++) {
        contender *each = results->contenders->pdata[i];
        each->baseline = baseline_for(&self, each, false);
        self.count += each->baseline && each->baseline != each;
    }
    for (guint i = 0; i < results->contenders->len; i++)
        measure_speedup(&self, results->contenders->pdata[i]);
    return self;
}

verdict verdict_on(estimate speedup, double doubt) {
    double margin = fmax(doubt, log(1.001));
    return log(speedup.low) > margin     ? VERDICT_FASTER
           : log(speedup.high) < -margin ? VERDICT_SLOWER
                                         : VERDICT_INCONCLUSIVE;
}

verdict verdict_of(const contender *self) {
    return self->is_floor ? VERDICT_INCONCLUSIVE : verdict_on(self->speedup, 0);
}

verdict_reason reason_for_no_difference(estimate speedup) {
    return speedup.low <= 1 && speedup.high >= 1 ? REASON_INCLUDES_ONE : REASON_TOO_CLOSE;
}

verdict_reason reason_of(const comparison *self, const contender *subject) {
    if (!subject->medians)
        return REASON_FAILED;
    if (subject->is_floor)
        return REASON_FLOOR;
    if (subject == subject->baseline)
        return REASON_IS_BASELINE;
    if (!subject->baseline)
        return baseline_for(self, subject, true) ? REASON_NO_BASELINE_IN_BINDING
                                                 : REASON_NO_BASELINE;
    if (!subject->baseline->medians)
        return REASON_BASELINE_FAILED;
    if (subject->pairs == 0)
        return REASON_NO_SHARED_ROUND;
    if (isnan(subject->speedup.low))
        return REASON_TOO_FEW_ROUNDS;
    return verdict_of(subject) == VERDICT_INCONCLUSIVE ? reason_for_no_difference(subject->speedup)
                                                       : REASON_NONE;
}
