#include "harness/report/charts.h"

#include "harness/analysis/lineup.h"
#include "harness/analysis/standings.h"
#include "harness/report/wording.h"

#include <math.h>

void charts_finish(chart_set *self, chart drawn) {
    g_autofree char *caption = g_strconcat(
        drawn.caption ?: "Medians of the rounds, with 95% intervals.", self->common, NULL);
    drawn.caption = caption;
    chart_finish(&drawn, self->for_paper, self->charts);
}

/* Takes `place`. Pools are compared within a binding, so each has panels of its own. */
static char *with_binding(char *place, const contender *subject) {
    g_autofree char *taken = place;
    const char *binding = subject->setup.of[AXIS_BINDING];
    return *taken ? g_strconcat(taken, ", ", binding, NULL)
                  : g_strconcat(binding, " binding", NULL);
}

char *charts_panel_title(const setup *where, axis_set shown, const contender *subject) {
    return with_binding(setup_describe(where, shown), subject);
}

static void add_point(chart *drawn, const contender *subject, axis_set shown, json_t *at,
                      metric which) {
    g_autofree char *panel = charts_panel_title(&subject->scenario->setup, shown, subject);
    chart_add_estimate(drawn, panel, subject, at, median_with_interval(subject, which));
}

/* In the row of its workload and parameters. */
static json_t *add_to_row(chart *drawn, const contender *subject, axis_set shown, estimate value) {
    const setup *where = &subject->scenario->setup;
    g_autofree char *row = setup_describe(where, 0),
                    *panel = with_binding(setup_describe_axes(where, shown), subject);
    return chart_add_estimate(drawn, panel, subject, chart_text(row), value);
}

static void add_means(chart_set *self, const char *label) {
    chart drawn = {"mean-speedup",
                   CHART_MEANS,
                   "Mean speedup",
                   "Geometric means over the scenarios, with 95% intervals.",
                   "",
                   label,
                   .higher_is_better = true};
    g_autoptr(GArray) standings = standings_of(self->compared);
    for (guint i = 0; i < standings->len; i++) {
        const binding_standings *group = &g_array_index(standings, binding_standings, i);
        for (guint j = 0; j < group->standings->len; j++) {
            const standing *each = &g_array_index(group->standings, standing, j);
            g_autofree char *panel = with_binding(g_strdup(""), each->like),
                            *name = word_name(each->like),
                            *mean = word_factor(each->speedup.ratio.value);
            json_t *point = chart_add_estimate(&drawn, panel, each->like, chart_text(name),
                                               each->speedup.ratio);
            json_object_set_new(point, "text",
                                each->speedup.scenarios == group->scenarios
                                    ? json_string(mean)
                                    : json_sprintf("%s (in %u/%u)", mean, each->speedup.scenarios,
                                                   group->scenarios));
        }
    }
    charts_finish(self, drawn);
}

static void add_speedups(chart_set *self) {
    g_autofree char *baseline = word_baseline(self->compared, NULL);
    g_autofree char *label = g_strdup_printf("speedup over %s (×)", baseline);
    add_means(self, label);
    chart intervals = {
        "speedup",
        CHART_INTERVALS,
        "Speedup by workload",
        "Medians of paired rounds, with 95% intervals that hold all together. A faint "
        "point has too few rounds for one.",
        "",
        label,
        .higher_is_better = true};
    chart heat = {
        "speedup-heat-map",
        CHART_HEAT,
        "Heat map",
        "Blue is faster and red is slower. ~ is inconclusive; an empty cell was not measured.",
        "",
        .value_label = label};
    for (guint i = 0; i < self->timed->len; i++) {
        const contender *each = self->timed->pdata[i];
        g_autofree char *text = word_speedup(each);
        if (each == each->baseline)
            continue;
        add_to_row(&intervals, each, self->shown, each->speedup);
        if (!self->for_paper) /* where the LaTeX table has the same numbers */
            json_object_set_new(add_to_row(&heat, each, self->shown, each->speedup), "text",
                                json_string(text));
    }
    charts_finish(self, intervals);
    charts_finish(self, heat);
}

static void add_rounds(chart_set *self) {
    chart drawn = {"rounds",
                   CHART_ROUNDS,
                   "The distribution of the rounds",
                   "A tick for each round. An arrow stands for rounds beyond the axis.",
                   "",
                   .value_label = "cost of a round over its pool's median (×)"};
    metric which = self->compared->metric;
    for (guint i = 0; i < self->timed->len; i++) {
        const contender *each = self->timed->pdata[i];
        json_auto_t *rounds = json_array();
        for (guint j = 0; j < each->samples->len; j++)
            json_array_append_new(rounds,
                                  json_real(((sample *)each->samples->pdata[j])->metrics[which] /
                                            median_of(each, which)));
        if (json_array_size(rounds) > 1)
            json_object_set(add_to_row(&drawn, each, self->shown, (estimate){1, NAN, NAN}),
                            "rounds", rounds);
    }
    charts_finish(self, drawn);
}

/* More threads are for more throughput, so that axis shows it in place of the cost. */
static void add_axis(chart_set *self, axis across) {
    const char *key = axis_key(across);
    bool scales = across == AXIS_THREADS;
    g_autofree char *name = g_strconcat(scales ? "throughput-by-" : "cost-by-", key, NULL);
    g_autofree char *title = g_strconcat(scales ? "Throughput by " : "Cost by ", key, NULL);
    chart drawn = {name,
                   scales ? CHART_LINES : CHART_DOTS,
                   title,
                   NULL,
                   key,
                   scales ? "throughput (operations per second)" : self->cost_label,
                   .min_places = 2,
                   .higher_is_better = scales};
    for (guint i = 0; i < self->timed->len; i++) {
        const contender *each = self->timed->pdata[i];
        if (!(each->fixed & AXIS_BIT(across)))
            add_point(&drawn, each, self->shown & ~AXIS_BIT(across),
                      scales ? json_real(setup_number(&each->setup, across))
                             : chart_text(setup_text(&each->setup, across)),
                      scales ? METRIC_THROUGHPUT : self->compared->metric);
    }
    charts_finish(self, drawn);
}

static void add_pauses(chart_set *self) {
    const char *const places[] = {"p50", "p99", "p99.9", "max"};
    chart drawn = {"pauses", CHART_LINES,          "How long a pop pauses its thread",
                   NULL,     "percentile of pops", .value_label = "pause (ns)"};
    for (guint i = 0; i < self->timed->len; i++)
        for (metric j = 0; j < (metric)G_N_ELEMENTS(places); j++)
            add_point(&drawn, self->timed->pdata[i], self->shown, json_string(places[j]),
                      metric_named("pause_p50_ns") + j);
    charts_finish(self, drawn);
}

static void add_memory(chart_set *self, const char *name, const char *title, const char *label,
                       const char *bytes) {
    chart drawn = {name,
                   CHART_DOTS,
                   title,
                   "Medians. Lower left is better.",
                   self->cost_label,
                   .value_label = label};
    for (guint i = 0; i < self->timed->len; i++) {
        const contender *each = self->timed->pdata[i];
        add_point(&drawn, each, self->shown, json_real(median_of(each, self->compared->metric)),
                  metric_named(bytes));
    }
    charts_finish(self, drawn);
}

/* The heap is watched through calls in either binding, so a pool gets one curve. */
static void add_timelines(chart_set *self) {
    chart drawn = {"heap-over-time",
                   CHART_CURVES,
                   "The heap over time",
                   "Two iterations. Where drains are too many to draw, the curve goes between the "
                   "lowest and the highest readings.",
                   "autoreleases so far",
                   "heap in use (bytes)",
                   .min_places = 3};
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < self->timed->len; i++) {
        const contender *each = self->timed->pdata[i];
        g_autofree char *panel = setup_describe(&each->scenario->setup, self->shown);
        if (!each->heap_timeline ||
            !g_hash_table_add(seen, g_strconcat(panel, "/", each->name, NULL)))
            continue;
        g_auto(GStrv) numbers = g_strsplit(each->heap_timeline, " ", -1);
        for (char **pair = numbers; pair[0] && pair[1]; pair += 2)
            chart_add(&drawn, panel, each, json_real(g_ascii_strtod(pair[0], NULL)),
                      g_ascii_strtod(pair[1], NULL));
    }
    charts_finish(self, drawn);
}

/* Shards put each scenario on one host, and a curve needs several scenarios. */
static bool are_shards(const dataset *results) {
    g_autoptr(GHashTable) seen = g_hash_table_new_full(setup_hash, setup_equal, g_free, NULL);
    for (guint i = 0; i < results->scenarios->len; i++) {
        setup anywhere = setup_only(results->scenarios->pdata[i], ~AXIS_BIT(AXIS_HOST));
        g_hash_table_add(seen, g_memdup2(&anywhere, sizeof anywhere));
    }
    return results->varying & AXIS_BIT(AXIS_HOST) &&
           g_hash_table_size(seen) == results->scenarios->len;
}

static axis_set axes_shown(const dataset *results) {
    return results->varying & ~(are_shards(results) ? AXIS_BIT(AXIS_HOST) : 0);
}

static int inline_first(const void *first, const void *second) {
    return lineup_inline_first(*(contender *const *)first, *(contender *const *)second);
}

static int later_inline_first(const void *a, const void *b) {
    return inline_first(&(*(change *const *)a)->after, &(*(change *const *)b)->after);
}

json_t *charts_of_changes(const regression_check *self, bool for_paper) {
    chart drawn = {"change",
                   CHART_INTERVALS,
                   "Change from the old run to the new",
                   "With 95% intervals that hold all together; the machine's drift is taken out of "
                   "times. A faint point has too few rounds for one.",
                   "",
                   "speedup of the new run over the old (×)",
                   .higher_is_better = true};
    g_autoptr(GPtrArray) matched = g_ptr_array_new();
    for (guint i = 0; i < self->changes->len; i++)
        if (!isnan(g_array_index(self->changes, change, i).growth.value))
            g_ptr_array_add(matched, &g_array_index(self->changes, change, i));
    g_ptr_array_sort(matched, later_inline_first);
    for (guint i = 0; i < matched->len; i++) {
        const change *each = matched->pdata[i];
        add_to_row(&drawn, each->after, axes_shown(self->after), change_speedup(each));
    }
    json_t *charts = json_array();
    chart_finish(&drawn, for_paper, charts);
    return charts;
}

json_t *charts_of(const comparison *self, bool for_paper) {
    const dataset *results = self->results;
    g_autoptr(GPtrArray) timed = g_ptr_array_new();
    for (guint i = 0; i < results->contenders->len; i++)
        if (((contender *)results->contenders->pdata[i])->medians)
            g_ptr_array_add(timed, results->contenders->pdata[i]);
    g_ptr_array_sort(timed, inline_first);
    bool shards = are_shards(results);
    g_autofree char *common = word_common_axes(results);
    g_autofree char *caption =
        g_strconcat(common, shards ? " Scenarios ran on different hosts." : "", NULL);
    g_autofree char *cost_label =
        g_strdup_printf("cost (%s per operation)",
                        self->metric == METRIC_COST ? "ns" : metrics[self->metric].heading);
    chart_set all = {self,       timed,     axes_shown(results), caption,
                     cost_label, for_paper, json_array()};
    if (self->count > 0)
        add_speedups(&all);
    charts_add_breakdown(&all);
    charts_add_sweeps(&all);
    for (axis each = 0; each < AXIS_COUNT; each++)
        if (axes_with(AXIS_IS_LIST) & results->varying & AXIS_BIT(each))
            add_axis(&all, each);
    add_rounds(&all);
    add_pauses(&all);
    add_memory(&all, "memory-against-speed", "Pool storage against speed",
               "peak pool storage (bytes)", "pool_peak_bytes");
    add_memory(&all, "heap-against-speed", "Peak heap against speed", "peak heap (bytes)",
               "heap_peak_bytes");
    add_memory(&all, "resident-against-speed", "Peak resident memory against speed",
               "peak growth of resident memory (bytes)", "resident_peak_bytes");
    add_timelines(&all);
    charts_add_traces(&all);
    return all.charts;
}
