#include "harness/analysis/breakdown.h"
#include "harness/report/summary.h"
#include "harness/report/wording.h"

table *summary_breakdown(const comparison *self) {
    table *steps = table_new("What pool, counting and allocator each give");
    const char *headings[] = {"configuration", metrics[self->metric].heading, "this step",
                              "95% interval", "in all"};
    for (guint i = 0; i < G_N_ELEMENTS(headings); i++)
        table_add_column(steps, headings[i], i > 0);
    g_autoptr(GArray) all = breakdowns_of(self);
    for (guint i = 0; i < all->len; i++) {
        const breakdown *each = &g_array_index(all, breakdown, i);
        const contender *end = breakdown_end(each);
        g_autofree char *place = setup_describe(&end->scenario->setup, self->results->varying);
        table_take_group(steps, g_strjoin(", ", place, end->setup.of[AXIS_BINDING], NULL));
        for (const breakdown_step *step = each->steps; step != each->steps + each->count; step++) {
            table_take(steps, word_step(step));
            table_take(steps, word_number(median_of(step->to, self->metric)));
            table_take_speedup(steps, word_factor(step->speedup.value), step->speedup);
            table_take(steps, word_interval(step->speedup));
            table_take_speedup(steps, word_factor(step->to->speedup.value), step->to->speedup);
        }
    }
    return steps;
}

static bool have_same_steps(const breakdown *a, const breakdown *b) {
    for (size_t i = 0; i < a->count; i++)
        if (a->count != b->count || contender_order(a->steps[i].to, b->steps[i].to))
            return false;
    return true;
}

static char *word_step_gain(estimate speedup) {
    g_autofree char *ratio = word_ratio(speedup.value);
    return shows_no_change(speedup) || !*ratio ? g_strdup("no clear change")
                                               : g_strconcat(ratio, "x", NULL);
}

void summary_append_breakdown(GString *text, const comparison *self, const char *binding) {
    g_autoptr(GArray) all = breakdowns_of(self);
    const breakdown *first = NULL;
    mean_ratio whole = NO_RATIOS, means[1 + PART_COUNT];
    for (size_t i = 0; i < G_N_ELEMENTS(means); i++)
        means[i] = NO_RATIOS;
    for (guint i = 0; i < all->len; i++) {
        const breakdown *each = &g_array_index(all, breakdown, i);
        if (breakdown_end(each)->setup.of[AXIS_BINDING] != binding ||
            (first && !have_same_steps(first, each)))
            continue;
        first = first ?: each;
        mean_ratio_add(&whole, breakdown_end(each)->speedup);
        for (size_t j = 1; j < each->count; j++)
            mean_ratio_add(&means[j], each->steps[j].speedup);
    }
    if (!first)
        return;

    const contender *end = breakdown_end(first);
    g_autofree char *from = word_parts(first->steps[0].to, first->steps[0].changed),
                    *total = word_step_gain(whole.ratio),
                    *place = whole.scenarios > 1
                                 ? g_strdup_printf("over %u scenarios", whole.scenarios)
                                 : g_strconcat("on ", end->setup.of[AXIS_WORKLOAD], NULL);
    g_string_append_printf(text, ". As whole configurations %s, starting from %s", place, from);
    for (size_t i = 1; i < first->count; i++) {
        g_autofree char *parts = word_parts(first->steps[i].to, first->steps[i].changed),
                        *gain = word_step_gain(means[i].ratio);
        g_string_append_printf(text, "%s %s from %s", i > 1 ? ";" : ":", gain, parts);
    }
    if (first->count > 2)
        g_string_append_printf(text, "; %s in all", total);
}
