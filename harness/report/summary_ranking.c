#include "harness/analysis/gain.h"
#include "harness/analysis/lineup.h"
#include "harness/report/summary.h"
#include "harness/report/wording.h"

#include <math.h>

/* Pools by speedup, then those with a cost only, then those that failed, then the floor. */
static int tier(const contender *self) {
    return self->is_floor ? 3 : !self->medians ? 2 : isnan(self->speedup.value);
}

/* Speedups over different baselines are not ranked together. */
static int fastest_first(const void *first, const void *second, void *compared) {
    const contender *a = *(contender *const *)first, *b = *(contender *const *)second;
    metric which = ((comparison *)compared)->metric;
    int order =
        setup_order(&(a->baseline ?: a)->setup, &(b->baseline ?: b)->setup, AXIS_BIT(AXIS_BINDING));
    order = order ?: tier(a) - tier(b);
    if (!order && a->baseline && b->baseline)
        order = contender_order(a->baseline, b->baseline);
    double lead = isnan(a->speedup.value - b->speedup.value)
                      ? median_of(b, which) - median_of(a, which)
                      : a->speedup.value - b->speedup.value;
    return order ?: (lead < 0) - (lead > 0);
}

static void add_contender(table *ranking, const comparison *self, const contender *subject) {
    verdict_reason reason = reason_of(self, subject);
    table_add(ranking, subject->name);
    table_add(ranking, subject->setup.of[AXIS_BINDING]);
    table_take(ranking, word_number(median_of(subject, self->metric)));
    table_take(ranking, word_number(median_of(subject, METRIC_THROUGHPUT) / 1e6));
    table_take(ranking, word_shares(subject->medians ? subject->medians->thread_shares : ""));
    table_take_speedup(ranking, word_factor(subject->speedup.value), subject->speedup);
    table_take(ranking,
               subject == subject->baseline ? g_strdup("") : word_interval(subject->speedup));
    program_gain gain = gain_of(self, subject);
    g_autofree char *saving = word_share(gain.saving);
    table_take(ranking, g_strconcat(*saving && gain.verdict == VERDICT_INCONCLUSIVE ? "~" : "",
                                    saving, NULL));
    table_take(ranking, reason == REASON_FAILED
                            ? word_reason_in_full(self, subject)
                            : g_strdup(word_verdict(verdict_of(subject), reason)));
}

bool summary_ranks_omission(const omission *left_out, const scenario *each) {
    setup place = setup_only(&left_out->where, ~axes_with(AXIS_OF_CONTENDER));
    bool is_of_pool = left_out->where.of[AXIS_IMPL] && !left_out->where.of[AXIS_BINDING];
    if (!is_of_pool || !setup_matches(&each->setup, &place))
        return false;
    for (guint i = 0; i < each->contenders->len; i++)
        if (((contender *)each->contenders->pdata[i])->setup.of[AXIS_IMPL] ==
            left_out->where.of[AXIS_IMPL])
            return false;
    return true;
}

static void add_omissions(table *ranking, const GArray *omissions, const scenario *each) {
    g_autoptr(GHashTable) listed = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < omissions->len; i++) {
        const omission *left_out = &g_array_index(omissions, omission, i);
        const char *impl = left_out->where.of[AXIS_IMPL];
        if (!summary_ranks_omission(left_out, each) || !g_hash_table_add(listed, (char *)impl))
            continue;
        table_add(ranking, impl);
        for (guint column = 2; column < ranking->columns->len; column++)
            table_add(ranking, "");
        table_add(ranking, "left out");
    }
}

void summary_print_ranking(const comparison *self, table_style style, FILE *out) {
    const dataset *results = self->results;
    g_autofree char *common = word_common_axes(results), *baseline = word_baseline(self, NULL);
    g_autoptr(table) ranking =
        table_new("Cost, throughput and speedup%s%s%s", self->count ? " over " : "",
                  self->count ? baseline : "", common);
    const char *headings[] = {"pool",         "binding",       metrics[self->metric].heading,
                              "Mops/s",       "shares",        "speedup",
                              "95% interval", "program saves", "verdict"};
    for (guint i = 0; i < G_N_ELEMENTS(headings); i++)
        table_add_column(ranking, headings[i], i >= 2 && i + 1 < G_N_ELEMENTS(headings));

    for (guint i = 0; i < results->scenarios->len; i++) {
        const scenario *each = results->scenarios->pdata[i];
        table_take_group(ranking, setup_describe(&each->setup, results->varying));
        g_autoptr(GPtrArray) ranked = g_ptr_array_copy(each->contenders, NULL, NULL);
        g_ptr_array_sort_with_data(ranked, fastest_first, (void *)self);
        for (guint j = 0; j < ranked->len; j++)
            add_contender(ranking, self, ranked->pdata[j]);
        add_omissions(ranking, results->omissions, each);
    }
    table_print(ranking, style, out);
}
