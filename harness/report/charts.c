#include "harness/report/charts.h"

#include "harness/report/chart.h"
#include "harness/report/wording.h"

#include <math.h>

typedef struct {
    const comparison *compared;
    GPtrArray *timed;   /* every contender with a timing, in scenario order */
    axis_set shown;     /* in titles */
    const char *common; /* what ends every caption */
    const char *cost_label;
    json_t *charts;
} chart_set;

static void finish(chart_set *self, chart drawn) {
    g_autofree char *caption = g_strconcat(
        drawn.caption ?: "Medians of the rounds, on logarithmic axes.", self->common, NULL);
    drawn.caption = caption;
    chart_finish(&drawn, self->charts);
}

static void add_point(chart *drawn, const contender *subject, axis_set shown, json_t *at,
                      metric which) {
    g_autofree char *panel = setup_describe(&subject->scenario->setup, shown);
    chart_add(drawn, panel, subject, at, median_of(subject, which));
}

static void add_speedups(chart_set *self) {
    g_autofree char *baseline = word_baseline(self->compared, NULL);
    g_autofree char *label = g_strdup_printf("speedup over %s (×)", baseline);
    chart intervals = {
        "speedup",
        CHART_INTERVALS,
        "Speedup by workload",
        "Medians of paired rounds, with 95% intervals that hold all together. A faint "
        "point has too few rounds for one.",
        "",
        .value_label = label};
    chart heat = {
        "speedup-heat-map",
        CHART_HEAT,
        "Heat map",
        "Blue is faster and red is slower. ~ is inconclusive; an empty cell was not measured.",
        "",
        .value_label = label};
    for (guint i = 0; i < self->timed->len; i++) {
        const contender *each = self->timed->pdata[i];
        const setup *where = &each->scenario->setup;
        g_autofree char *row = setup_describe(where, 0), *text = word_speedup(each);
        g_autofree char *setting = setup_describe_axes(where, self->shown);
        json_t *cell = chart_add(&heat, setting, each, chart_text(row), each->speedup.value);
        json_object_set_new(cell, "text", json_string(text));
        if (each == each->baseline)
            continue;
        json_t *point = chart_add(&intervals, setting, each, chart_text(row), each->speedup.value);
        json_object_set_new(point, "low", json_real(each->speedup.low));
        json_object_set_new(point, "high", json_real(each->speedup.high));
    }
    finish(self, intervals);
    finish(self, heat);
}

static void add_sweep(chart_set *self, chart drawn, const char *parameter, metric which) {
    for (guint i = 0; i < self->timed->len; i++) {
        const contender *each = self->timed->pdata[i];
        json_t *at = json_object_get(each->scenario->params, parameter);
        if (!json_is_integer(at))
            continue;
        json_auto_t *others = json_copy(each->scenario->params);
        json_object_del(others, parameter);
        setup rest = each->scenario->setup;
        rest.of[AXIS_PARAMS] = params_to_value(others);
        g_autofree char *panel = setup_describe(&rest, self->shown);
        chart_add(&drawn, panel, each, json_incref(at), median_of(each, which));
    }
    finish(self, drawn);
}

static void add_sweeps(chart_set *self) {
    static const char every[] = "every (iterations per drain)";
    static const struct {
        const char *name, *parameter, *title, *place_label;
        const char *metric, *value_label; /* the cost, if null */
    } sweeps[] = {
        {"cost-by-size", "size", "Cost against pool size",
         .place_label = "size (objects per pool)"},
        {"cost-by-distinct", "distinct", "Cost against distinct objects",
         .place_label = "distinct (objects taken in turn)"},
        {"cost-by-depth", "depth", "Cost against nesting", .place_label = "depth (pools)"},
        {"cost-by-hot", "hot", "Cost against shared objects",
         .place_label = "hot (objects shared)"},
        {"cost-by-every", "every", "Cost against how often the pool drains", .place_label = every},
        {"heap-by-every", "every", "Peak heap against how often the pool drains", every,
         "heap_peak_bytes", "peak heap (bytes)"},
        {"pool-bytes-by-every", "every", "Peak pool storage against how often the pool drains",
         every, "pool_peak_bytes", "peak pool storage (bytes)"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(sweeps); i++)
        add_sweep(self,
                  (chart){sweeps[i].name, CHART_LINES, sweeps[i].title, NULL, sweeps[i].place_label,
                          sweeps[i].value_label ?: self->cost_label, .min_places = 2},
                  sweeps[i].parameter,
                  sweeps[i].metric ? metric_named(sweeps[i].metric) : self->compared->metric);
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
                   .min_places = 2};
    for (guint i = 0; i < self->timed->len; i++) {
        const contender *each = self->timed->pdata[i];
        if (!(each->fixed & AXIS_BIT(across)))
            add_point(&drawn, each, self->shown & ~AXIS_BIT(across),
                      scales ? json_real(setup_number(&each->setup, across))
                             : chart_text(setup_text(&each->setup, across)),
                      scales ? METRIC_THROUGHPUT : self->compared->metric);
    }
    finish(self, drawn);
}

static void add_pauses(chart_set *self) {
    const char *const places[] = {"p50", "p99", "p99.9", "max"};
    chart drawn = {"pauses", CHART_LINES,          "How long a pop pauses its thread",
                   NULL,     "percentile of pops", .value_label = "pause (ns)"};
    for (guint i = 0; i < self->timed->len; i++)
        for (metric j = 0; j < (metric)G_N_ELEMENTS(places); j++)
            add_point(&drawn, self->timed->pdata[i], self->shown, json_string(places[j]),
                      metric_named("pause_p50_ns") + j);
    finish(self, drawn);
}

static void add_memory(chart_set *self, const char *name, const char *title, const char *label,
                       const char *bytes) {
    chart drawn = {name,
                   CHART_DOTS,
                   title,
                   "Medians, on logarithmic axes. Lower left is better.",
                   self->cost_label,
                   .value_label = label};
    for (guint i = 0; i < self->timed->len; i++) {
        const contender *each = self->timed->pdata[i];
        add_point(&drawn, each, self->shown, json_real(median_of(each, self->compared->metric)),
                  metric_named(bytes));
    }
    finish(self, drawn);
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
    const contender *last = NULL;
    for (guint i = 0; i < self->timed->len; i++) {
        const contender *each = self->timed->pdata[i];
        if (!each->heap_timeline ||
            (last && last->scenario == each->scenario && last->name == each->name))
            continue;
        last = each;
        g_autofree char *panel = setup_describe(&each->scenario->setup, self->shown);
        g_auto(GStrv) numbers = g_strsplit(each->heap_timeline, " ", -1);
        for (char **pair = numbers; pair[0] && pair[1]; pair += 2)
            chart_add(&drawn, panel, each, json_real(g_ascii_strtod(pair[0], NULL)),
                      g_ascii_strtod(pair[1], NULL));
    }
    finish(self, drawn);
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

json_t *charts_of(const comparison *self) {
    const dataset *results = self->results;
    g_autoptr(GPtrArray) timed = g_ptr_array_new();
    for (guint i = 0; i < results->contenders->len; i++)
        if (((contender *)results->contenders->pdata[i])->medians)
            g_ptr_array_add(timed, results->contenders->pdata[i]);
    bool shards = are_shards(results);
    g_autofree char *common = word_common_axes(results);
    g_autofree char *caption =
        g_strconcat(common, shards ? " Scenarios ran on different hosts." : "", NULL);
    g_autofree char *cost_label =
        g_strdup_printf("cost (%s per operation)",
                        self->metric == METRIC_COST ? "ns" : metrics[self->metric].heading);
    chart_set all = {self,    timed,      results->varying & ~(shards ? AXIS_BIT(AXIS_HOST) : 0),
                     caption, cost_label, json_array()};
    if (self->count > 0)
        add_speedups(&all);
    add_sweeps(&all);
    for (axis each = 0; each < AXIS_COUNT; each++)
        if (axes_with(AXIS_IS_LIST) & results->varying & AXIS_BIT(each))
            add_axis(&all, each);
    add_pauses(&all);
    add_memory(&all, "memory-against-speed", "Pool storage against speed",
               "peak pool storage (bytes)", "pool_peak_bytes");
    add_memory(&all, "heap-against-speed", "Peak heap against speed", "peak heap (bytes)",
               "heap_peak_bytes");
    add_timelines(&all);
    charts_add_traces(all.charts, results);
    return all.charts;
}
