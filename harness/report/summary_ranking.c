#include "harness/analysis/lineup.h"
#include "harness/report/summary.h"
#include "harness/report/wording.h"
#include "harness/results/details.h"

#include <math.h>

/* Pools by speedup, then those with a cost only, then those that failed, then the floor. */
static int tier(const contender *self) {
    return is_floor(self->impl) ? 3 : !self->typical ? 2 : isnan(self->speedup.value);
}

static int fastest_first(const void *first, const void *second) {
    const contender *a = *(contender *const *)first, *b = *(contender *const *)second;
    if (tier(a) != tier(b))
        return tier(a) - tier(b);
    double lead = isnan(a->speedup.value - b->speedup.value) ? cost_of(b) - cost_of(a)
                                                             : a->speedup.value - b->speedup.value;
    return (lead < 0) - (lead > 0);
}

static char *word_interval(estimate speedup) {
    g_autofree char *low = word_ratio(speedup.low), *high = word_ratio(speedup.high);
    return *low ? g_strdup_printf("%s to %s", low, high) : g_strdup("");
}

static char *word_verdict(const comparison *self, const contender *subject) {
    bool judged = !isnan(subject->speedup.low) && subject != subject->scenario->baseline &&
                  !is_floor(subject->impl);
    if (judged)
        return g_strdup(verdict_names[verdict_of(subject)]);
    g_autofree char *reason = reason_of(self, subject);
    bool too_few = g_str_has_prefix(reason, "too few");
    return g_strconcat(too_few ? "inconclusive, " : "", too_few ? "too few rounds" : reason, NULL);
}

static void add_contender(table *ranking, const comparison *self, const contender *subject) {
    bool is_baseline = subject == subject->scenario->baseline;
    table_add(ranking, subject->impl);
    table_add(ranking, subject->binding);
    table_take(ranking, word_number(cost_of(subject)));
    table_take(ranking, word_millions(sample_figure(subject->typical, FIGURE_THROUGHPUT)));
    table_take(ranking, word_shares(subject->typical ? subject->typical->thread_shares : ""));
    table_take(ranking, word_ratio(subject->speedup.value));
    table_take(ranking, is_baseline ? g_strdup("") : word_interval(subject->speedup));
    table_take(ranking, word_verdict(self, subject));
}

static void add_left_out(table *ranking, const json_t *entry) {
    table_add(ranking, details_text(entry, "impl"));
    for (guint i = 2; i < ranking->columns->len; i++)
        table_add(ranking, "");
    table_add(ranking, "left out");
}

/* Once for each pool and reason, however many scenarios it applies to. */
static void note_left_out(table *ranking, const json_t *entry, GHashTable *said) {
    char *note = g_strdup_printf("Left out: %s: %s", details_text(entry, "impl"),
                                 details_text(entry, "reason"));
    if (g_hash_table_add(said, note))
        table_note(ranking, "%s", note);
}

void summary_print_ranking(const comparison *self, table_style style, FILE *out) {
    const dataset *results = self->results;
    g_autofree char *common = word_axes(results->scenarios->pdata[0], ~results->varying);
    g_autofree char *baseline = self->count ? baseline_label(self) : g_strdup("");
    g_autoptr(table) ranking =
        table_new("Cost, throughput and speedup%s%s%s%s%s", *baseline ? " over " : "", baseline,
                  *common ? " (" : "", common, *common ? ")" : "");
    const char *headings[] = {"pool",   "binding", "ns/op",        "Mops/s",
                              "shares", "speedup", "95% interval", "verdict"};
    for (guint i = 0; i < G_N_ELEMENTS(headings); i++)
        table_add_column(ranking, headings[i], i >= 2 && i + 1 < G_N_ELEMENTS(headings));

    json_auto_t *left_out = lineup_left_out(results);
    g_autoptr(GHashTable) said = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < results->scenarios->len; i++) {
        const scenario *each = results->scenarios->pdata[i];
        table_take_group(ranking, word_scenario(each, results->varying));
        g_autoptr(GPtrArray) ranked = g_ptr_array_new();
        g_ptr_array_extend(ranked, each->contenders, NULL, NULL);
        g_ptr_array_sort(ranked, fastest_first);
        for (guint j = 0; j < ranked->len; j++)
            add_contender(ranking, self, ranked->pdata[j]);
        for (size_t j = 0; j < json_array_size(left_out); j++)
            if (lineup_explains(json_array_get(left_out, j), each)) {
                add_left_out(ranking, json_array_get(left_out, j));
                note_left_out(ranking, json_array_get(left_out, j), said);
            }
    }
    table_print(ranking, style, out);
}
