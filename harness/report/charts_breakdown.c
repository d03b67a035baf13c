#include "harness/report/charts.h"
#include "harness/report/wording.h"

static char *word_change(estimate speedup) {
    if (isnan(speedup.value))
        return g_strdup("");
    if (shows_no_change(speedup))
        return g_strdup("no clear change");
    g_autofree char *factor = word_ratio(fmax(speedup.value, 1 / speedup.value));
    return g_strdup_printf("%s× %s", factor, speedup.value < 1 ? "slower" : "faster");
}

static void add_step(const chart_set *self, chart *drawn, const breakdown *whole, size_t index) {
    const breakdown_step *step = &whole->steps[index];
    metric which = self->compared->metric;
    g_autofree char *panel = charts_panel_title(&step->to->scenario->setup, self->shown, step->to),
                    *row = word_step(step), *cost = word_number(median_of(step->to, which)),
                    *change = word_change(step->speedup), *total = word_change(step->to->speedup);
    json_t *point = chart_add_estimate(drawn, panel, NULL, chart_text(row),
                                       median_with_interval(step->to, which));
    json_object_set_new(point, "text",
                        json_sprintf("%s%s%s%s", cost, which == METRIC_COST ? " ns" : "",
                                     *change ? ", " : "", change));
    if (index > 1 && index + 1 == whole->count)
        json_object_set_new(point, "total", json_sprintf("In all, %s", total));
}

void charts_add_breakdown(chart_set *self) {
    chart drawn = {"breakdown",
                   CHART_STEPS,
                   "What pool, counting and allocator each give",
                   "Each bar adds a change to the bar above it. Medians, with 95% intervals.",
                   "",
                   .value_label = self->cost_label};
    g_autoptr(GArray) all = breakdowns_of(self->compared);
    for (guint i = 0; i < all->len; i++)
        for (size_t step = 0; step < g_array_index(all, breakdown, i).count; step++)
            add_step(self, &drawn, &g_array_index(all, breakdown, i), step);
    charts_finish(self, drawn);
}
