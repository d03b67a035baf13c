#include "harness/report/wording.h"

#include <math.h>
#include <string.h>

enum { MOST_SHARES_LISTED = 4 };

char *word_count(double count) {
    if (isnan(count))
        return g_strdup("");
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%.0f", count);
    for (gssize at = (gssize)text->len - 3; at > 0; at -= 3)
        g_string_insert_c(text, at, ',');
    return g_string_free(text, FALSE);
}

char *word_number(double number) {
    if (!isfinite(number) || number == 0 || number >= 99.95)
        return word_count(number);
    return g_strdup_printf("%.*f", 2 - (int)floor(log10(number * 1.0005)), number);
}

char *word_ratio(double ratio) {
    return ratio != 1 && fabs(ratio - 1) < 0.005 ? g_strdup_printf("%.4f", ratio)
                                                 : word_number(ratio);
}

char *word_millions(double count) {
    return word_number(count / 1e6);
}

char *word_per_million(double share) {
    return word_number(share * 1e6);
}

static char *with_unit(double number, double step, const char *const *units, bool whole) {
    if (isnan(number))
        return g_strdup("");
    for (; number >= step && units[1]; units++, whole = false)
        number /= step;
    g_autofree char *digits = whole ? word_count(number) : word_number(number);
    return g_strdup_printf("%s %s", digits, *units);
}

char *word_duration(double nanoseconds) {
    return with_unit(nanoseconds, 1000, (const char *[]){"ns", "us", "ms", "s", NULL}, false);
}

char *word_bytes(double bytes) {
    return with_unit(bytes, 1024, (const char *[]){"B", "KiB", "MiB", "GiB", NULL}, true);
}

char *word_shares(const char *thread_shares) {
    g_auto(GStrv) shares = g_strsplit(thread_shares, " ", -1);
    GString *text = g_string_new(NULL);
    double least = INFINITY, most = 0;
    for (char **each = shares; *each; each++) {
        double percent = 100 * g_ascii_strtod(g_strdelimit(*each, ",", '.'), NULL);
        g_string_append_printf(text, "%s%.0f%%", text->len ? " " : "", percent);
        least = fmin(least, percent);
        most = fmax(most, percent);
    }
    if (g_strv_length(shares) > MOST_SHARES_LISTED)
        g_string_printf(text, "%.1f%% to %.1f%%", least, most);
    return g_string_free(text, FALSE);
}

char *word_axes(const scenario *self, axes shown) {
    GString *text = g_string_new(NULL);
    if (shown & AXIS_COUNTING)
        g_string_append_printf(text, ", %s", self->counting);
    if (shown & AXIS_ALLOCATOR)
        g_string_append_printf(text, ", %s", self->allocator);
    if (shown & AXIS_THREADS)
        g_string_append_printf(text, ", %d thread%s", self->threads, self->threads > 1 ? "s" : "");
    if (shown & AXIS_HOST)
        g_string_append_printf(text, ", on %s", self->host);
    return g_string_free(g_string_erase(text, 0, text->len ? 2 : 0), FALSE);
}

char *word_scenario(const scenario *self, axes shown) {
    g_autofree char *rest = word_axes(self, shown);
    return g_strconcat(self->workload, *self->params ? " " : "", self->params, *rest ? ", " : "",
                       rest, NULL);
}

char *word_printable(const char *text) {
    char *copy = g_utf8_make_valid(text, -1);
    for (char *at = copy; *at; at = g_utf8_next_char(at))
        if ((*at < ' ' || *at > '~') && g_unichar_iscntrl(g_utf8_get_char(at)))
            memset(at, ' ', g_utf8_next_char(at) - at);
    return copy;
}

char *word_speedup(const contender *subject) {
    if (!subject->typical)
        return g_strdup("failed");
    bool unsure = !(subject->speedup.low > 1 || subject->speedup.high < 1) &&
                  subject != subject->scenario->baseline && subject->pairs > 0;
    g_autofree char *speedup = word_number(subject->speedup.value);
    return g_strconcat(unsure ? "~" : "", speedup, NULL);
}
