#include "harness/analysis/comparison.h"

#include "harness/support/message.h"

#include <math.h>
#include <string.h>

const char *const verdict_names[] = {"inconclusive", "faster", "slower"};

/* The results' own spelling of a pool, or null. Any binding will do if `binding` is null. */
static const char *find_pool(const dataset *results, const char *name, const char *binding) {
    for (guint i = 0; i < results->scenarios->len; i++) {
        const GPtrArray *contenders = ((scenario *)results->scenarios->pdata[i])->contenders;
        for (guint j = 0; j < contenders->len; j++) {
            const contender *each = contenders->pdata[j];
            if (g_ascii_strcasecmp(each->impl, name) == 0 &&
                (!binding || g_ascii_strcasecmp(each->binding, binding) == 0))
                return each->impl;
        }
    }
    return NULL;
}

G_NORETURN static void refuse_baseline(const dataset *results, const char *name) {
    g_autoptr(GHashTable) pools = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint i = 0; i < results->scenarios->len; i++) {
        const GPtrArray *contenders = ((scenario *)results->scenarios->pdata[i])->contenders;
        for (guint j = 0; j < contenders->len; j++) {
            char *impl = (char *)((contender *)contenders->pdata[j])->impl;
            if (g_hash_table_add(pools, impl))
                g_ptr_array_add(names, impl);
        }
    }
    g_ptr_array_add(names, NULL);
    refuse("%s", describe_unknown("baseline", name, (const char *const *)names->pdata));
}

static const char *choose_baseline(const dataset *results, const char *request,
                                   const char **binding) {
    const char *pool = find_pool(results, request ? request : "baseline", NULL);
    if (pool)
        return pool;
    if (!request)
        return results->first_pool ? results->first_pool : "";
    const char *slash = strrchr(request, '/');
    g_autofree char *name = slash ? g_strndup(request, slash - request) : g_strdup(request);
    if (!slash || !(pool = find_pool(results, name, NULL)))
        refuse_baseline(results, name);
    *binding = slash + 1;
    if (!find_pool(results, name, *binding))
        refuse("the results have no binding '%s' of '%s'", *binding, pool);
    return pool;
}

static const contender *baseline_in(const scenario *self, const char *pool, const char *binding) {
    const contender *found = NULL;
    for (guint i = 0; i < self->contenders->len; i++) {
        const contender *each = self->contenders->pdata[i];
        if (each->impl != pool)
            continue;
        if (g_ascii_strcasecmp(each->binding, binding ? binding : "call") == 0)
            return each;
        if (!binding && !found)
            found = each;
    }
    return found;
}

static void measure_speedup(contender *self, size_t comparisons) {
    const contender *baseline = self->scenario->baseline;
    self->pairs = 0;
    self->speedup = (estimate){NAN, NAN, NAN};
    if (!baseline)
        return;
    g_autoptr(GArray) ratios = paired_log_ratios(baseline, self);
    self->pairs = (int)ratios->len;
    estimate logs = estimate_median((double *)ratios->data, ratios->len, comparisons);
    self->speedup = (estimate){exp(logs.value), exp(logs.low), exp(logs.high)};
}

comparison compare_with_baseline(dataset *results, const char *baseline) {
    const char *binding = NULL;
    comparison self = {results, choose_baseline(results, baseline, &binding), 0};
    for (guint i = 0; i < results->scenarios->len; i++) {
        scenario *each = results->scenarios->pdata[i];
        each->baseline = baseline_in(each, self.baseline, binding);
        if (each->baseline)
            self.count += each->contenders->len - 1;
    }
    for (guint i = 0; i < results->scenarios->len; i++) {
        const GPtrArray *contenders = ((scenario *)results->scenarios->pdata[i])->contenders;
        for (guint j = 0; j < contenders->len; j++)
            measure_speedup(contenders->pdata[j], self.count);
    }
    return self;
}

verdict verdict_of(const contender *self) {
    if (is_floor(self->impl))
        return VERDICT_INCONCLUSIVE;
    return self->speedup.low > 1    ? VERDICT_FASTER
           : self->speedup.high < 1 ? VERDICT_SLOWER
                                    : VERDICT_INCONCLUSIVE;
}

char *reason_of(const comparison *self, const contender *subject) {
    const contender *baseline = subject->scenario->baseline;
    if (!subject->typical)
        return g_strconcat(
            g_str_has_prefix(subject->failure, "failed") ? "" : "failed: ", subject->failure, NULL);
    if (is_floor(subject->impl))
        return g_strdup("the floor, not a pool");
    if (subject == baseline)
        return g_strdup("the baseline");
    if (!baseline)
        return g_strdup("the baseline was not measured here");
    if (!baseline->typical)
        return g_strdup("the baseline failed");
    if (subject->pairs == 0)
        return g_strdup("no round shared with the baseline");
    if (isnan(subject->speedup.low))
        return g_strdup_printf("too few rounds: %d of %d", subject->pairs,
                               rounds_needed(self->count));
    return g_strdup(verdict_of(subject) == VERDICT_INCONCLUSIVE ? "the interval includes 1" : "");
}

char *baseline_label(const comparison *self) {
    const char *binding = NULL;
    for (guint i = 0; i < self->results->scenarios->len; i++) {
        const contender *side = ((scenario *)self->results->scenarios->pdata[i])->baseline;
        if (side && binding && side->binding != binding)
            return g_strdup_printf("%s/call, or inline where it has no call", self->baseline);
        binding = side ? side->binding : binding;
    }
    return g_strdup_printf("%s/%s", self->baseline, binding);
}
