#include "harness/report/wording.h"

#include <math.h>
#include <string.h>

enum { MAX_SHARES_LISTED = 4 };

/* Below this, a speedup is easier to read as a slowdown. */
#define SMALLEST_SPEEDUP 0.1

char *word_count(double count) {
    if (isnan(count))
        return g_strdup("");
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%.0f", count);
    for (gssize at = (gssize)text->len - 3; at > (count < 0); at -= 3)
        g_string_insert_c(text, at, ',');
    return g_string_free(text, FALSE);
}

char *word_number(double number) {
    if (!isfinite(number) || number == 0 || fabs(number) >= 99.95)
        return word_count(number);
    return g_strdup_printf("%.*f", 2 - (int)floor(log10(fabs(number) * 1.0005)), number);
}

char *word_ratio(double ratio) {
    return ratio != 1 && fabs(ratio - 1) < 0.005 ? g_strdup_printf("%.4f", ratio)
                                                 : word_number(ratio);
}

char *word_factor(double speedup) {
    if (!(speedup < SMALLEST_SPEEDUP))
        return word_ratio(speedup);
    g_autofree char *slowdown = word_number(1 / speedup);
    return g_strconcat(slowdown, "x slower", NULL);
}

char *word_interval(estimate speedup) {
    bool inverted = speedup.value < SMALLEST_SPEEDUP;
    estimate shown = inverted ? estimate_invert(speedup) : speedup;
    g_autofree char *low = word_ratio(shown.low), *high = word_ratio(shown.high);
    const char *unit = inverted ? "x" : "";
    return *low ? g_strdup_printf("%s%s to %s%s", low, unit, high, unit) : g_strdup("");
}

char *word_share(double share) {
    double percent = 100 * share;
    int decimals = fabs(percent) < 0.995 ? 2 : fabs(percent) < 9.95;
    return isfinite(percent) ? g_strdup_printf("%.*f%%", decimals, percent) : g_strdup("");
}

static char *with_unit(double number, double step, const char *const *units, bool whole) {
    if (isnan(number))
        return g_strdup("");
    for (; number >= step && units[1]; units++, whole = false)
        number /= step;
    g_autofree char *digits = whole ? word_count(number) : word_number(number);
    return g_strdup_printf("%s %s", digits, *units);
}

char *word_in_unit(double number, metric_unit unit) {
    if (unit == UNIT_NANOSECONDS)
        return with_unit(number, 1000, (const char *[]){"ns", "us", "ms", "s", NULL}, false);
    if (unit == UNIT_BYTES)
        return with_unit(number, 1024, (const char *[]){"B", "KiB", "MiB", "GiB", NULL}, true);
    return unit == UNIT_COUNT ? word_count(number)
                              : word_number(unit == UNIT_PER_MILLION ? number * 1e6 : number);
}

char *word_shares(const char *thread_shares) {
    g_auto(GStrv) shares = g_strsplit(thread_shares, " ", -1);
    GString *text = g_string_new(NULL);
    double min = INFINITY, max = 0;
    for (char **each = shares; *each; each++) {
        double percent = 100 * g_ascii_strtod(g_strdelimit(*each, ",", '.'), NULL);
        g_string_append_printf(text, "%s%.0f%%", text->len ? " " : "", percent);
        min = fmin(min, percent);
        max = fmax(max, percent);
    }
    if (g_strv_length(shares) > MAX_SHARES_LISTED)
        g_string_printf(text, "%.1f%% to %.1f%%", min, max);
    return g_string_free(text, FALSE);
}

char *word_name(const contender *subject) {
    return g_strconcat(subject->name, subject->is_floor ? " (floor)" : "", NULL);
}

char *word_parts(const contender *subject, unsigned parts) {
    static const char *const nouns[] = {
        [PART_POOL] = "pool", [PART_COUNTING] = "counts", [PART_ALLOCATOR] = "allocator"};
    GString *text = g_string_new(NULL);
    for (part each = 0; each < PART_COUNT; each++)
        if (parts & PART_BIT(each))
            g_string_append_printf(text, "%s%s %s", text->len ? ", " : "",
                                   part_value(subject, each), nouns[each]);
    return g_string_free(text, FALSE);
}

char *word_step(const breakdown_step *step) {
    g_autofree char *parts = word_parts(step->to, step->changed);
    return g_strconcat(step->to == step->to->baseline ? "" : "+ ", parts, NULL);
}

char *word_baseline(const comparison *self, const char *binding) {
    const char *used = NULL;
    bool several = false, crosses = false;
    for (guint i = 0; i < self->results->contenders->len; i++) {
        const contender *each = self->results->contenders->pdata[i];
        const char *own = each->setup.of[AXIS_BINDING];
        if (!each->baseline || (binding && own != binding))
            continue;
        several |= used && used != each->baseline->setup.of[AXIS_BINDING];
        used = each->baseline->setup.of[AXIS_BINDING];
        crosses |= used != own;
    }
    return g_strconcat(self->baseline_is_build ? "the same pool of " : "", self->baseline,
                       !several  ? "/"
                       : crosses ? ""
                                 : " in the same binding",
                       several ? NULL : used, NULL);
}

char *word_common_axes(const dataset *results) {
    setup common = *(setup *)results->scenarios->pdata[0];
    for (axis each = 0; each < AXIS_COUNT; each++)
        if (!(axes[each].flags & AXIS_REQUIRED) &&
            !g_strcmp0(common.of[each], axes[each].default_value))
            common.of[each] = NULL;
    axis_set varying = results->varying;
    for (guint i = 0; i < results->contenders->len; i++) {
        const contender *each = results->contenders->pdata[i];
        if (!each->is_recorded) /* whose own sentence says what it ran on */
            varying |= each->fixed & setup_differences(&each->setup, &each->scenario->setup);
    }
    g_autofree char *text = setup_describe_axes(&common, ~varying);
    return *text ? g_strdup_printf(" (%s)", text) : g_strdup("");
}

const char *const verdict_names[] = {"inconclusive", "faster", "slower"};

const char *word_reason(verdict_reason reason) {
    static const char *const reasons[REASON_COUNT] = {
        [REASON_NONE] = "",
        [REASON_INCLUDES_ONE] = "the interval includes 1",
        [REASON_TOO_FEW_ROUNDS] = "too few rounds",
        [REASON_FAILED] = "failed",
        [REASON_TOO_CLOSE] = "the interval comes within 0.1% of 1",
        [REASON_FLOOR] = "the floor, not a pool",
        [REASON_IS_BASELINE] = "the baseline",
        [REASON_NO_BASELINE] = "the baseline was not measured here",
        [REASON_NO_BASELINE_IN_BINDING] = "no baseline in this binding",
        [REASON_BASELINE_FAILED] = "the baseline failed",
        [REASON_NO_SHARED_ROUND] = "no round shared with the baseline",
        [REASON_ONLY_OLD] = "only in the old run",
        [REASON_ONLY_NEW] = "only in the new run",
        [REASON_FAILED_OLD] = "failed in the old run",
        [REASON_FAILED_NEW] = "failed in the new run",
        [REASON_DRIFT] = "drift may explain it",
        [REASON_TOO_MUCH_DRIFT] = "too much drift",
    };
    return reasons[reason];
}

char *word_reason_in_full(const comparison *self, const contender *subject) {
    verdict_reason reason = reason_of(self, subject);
    if (reason == REASON_TOO_FEW_ROUNDS)
        return g_strdup_printf("%s: %d of %d", word_reason(reason), subject->pairs,
                               rounds_needed(self->count));
    if (reason != REASON_FAILED)
        return g_strdup(word_reason(reason));
    bool says_so = g_str_has_prefix(subject->failure, word_reason(reason));
    return g_strconcat(says_so ? "" : "failed: ", subject->failure, NULL);
}

const char *word_verdict(verdict outcome, verdict_reason reason) {
    if (reason == REASON_TOO_FEW_ROUNDS)
        return "inconclusive, too few rounds";
    return reason <= REASON_INCLUDES_ONE ? verdict_names[outcome] : word_reason(reason);
}

char *word_printable(const char *text) {
    char *copy = g_utf8_make_valid(text, -1);
    for (char *at = copy; *at; at = g_utf8_next_char(at))
        if ((*at < ' ' || *at > '~') && g_unichar_iscntrl(g_utf8_get_char(at)))
            memset(at, ' ', g_utf8_next_char(at) - at);
    return copy;
}

char *word_speedup(const contender *subject) {
    if (!subject->medians)
        return g_strdup("failed");
    bool unsure = verdict_on(subject->speedup, 0) == VERDICT_INCONCLUSIVE &&
                  subject != subject->baseline && subject->pairs > 0;
    g_autofree char *speedup = subject->speedup.value < SMALLEST_SPEEDUP
                                   ? word_factor(subject->speedup.value)
                                   : word_number(subject->speedup.value);
    return g_strconcat(unsure ? "~" : "", speedup, NULL);
}
