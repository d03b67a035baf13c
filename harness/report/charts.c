#include "harness/report/charts.h"

#include "harness/report/chart.h"
#include "harness/report/wording.h"

#include <math.h>
#include <string.h>

typedef struct {
    const comparison *compared;
    GPtrArray *timed; /* every contender with a timing, in scenario order */
    axes shown;       /* in titles */
    const char *setting;
    json_t *figures;
} gallery;

static void finish(gallery *self, chart *drawn) {
    g_autofree char *caption = g_strconcat(drawn->caption, self->setting, NULL);
    chart captioned = *drawn;
    captioned.caption = caption;
    chart_finish(&captioned, self->figures);
}

static void add_point(chart *drawn, const contender *subject, axes shown, json_t *at,
                      double value) {
    g_autofree char *panel = word_scenario(subject->scenario, shown);
    chart_add(drawn, panel, subject, at, value);
}

static void add_speedups(gallery *self) {
    g_autofree char *baseline = baseline_label(self->compared);
    g_autofree char *label = g_strdup_printf("speedup over %s (×)", baseline);
    chart intervals = {
        .name = "speedup",
        .kind = CHART_INTERVALS,
        .title = "Speedup by workload",
        .caption = "Medians of paired rounds, with 95% intervals that hold all together. A faint "
                   "point has too few rounds for one.",
        .place_label = "",
        .value_label = label,
    };
    chart heat = {
        .name = "speedup-heat-map",
        .kind = CHART_HEAT,
        .title = "Heat map",
        .caption =
            "Blue is faster and red is slower. ~ is inconclusive; an empty cell was not measured.",
        .place_label = "",
        .value_label = label,
    };
    for (guint i = 0; i < self->timed->len; i++) {
        const contender *each = self->timed->pdata[i];
        g_autofree char *row = word_scenario(each->scenario, 0), *text = word_speedup(each);
        g_autofree char *setting = word_axes(each->scenario, self->shown);
        json_t *cell = chart_add(&heat, setting, each, chart_text(row), each->speedup.value);
        json_object_set_new(cell, "text", json_string(text));
        if (each == each->scenario->baseline)
            continue;
        json_t *point = chart_add(&intervals, setting, each, chart_text(row), each->speedup.value);
        json_object_set_new(point, "low", json_real(each->speedup.low));
        json_object_set_new(point, "high", json_real(each->speedup.high));
    }
    finish(self, &intervals);
    finish(self, &heat);
}

/* The number after "name=" in `params`, or NAN. `others` gets the remaining parameters. */
static double take_parameter(const char *params, const char *name, GString *others) {
    g_auto(GStrv) settings = g_strsplit(params, " ", -1);
    size_t length = strlen(name);
    double value = NAN;
    for (char **each = settings; *each; each++)
        if (g_ascii_strncasecmp(*each, name, length) == 0 && (*each)[length] == '=' &&
            g_ascii_isdigit((*each)[length + 1]))
            value = g_ascii_strtod(*each + length + 1, NULL);
        else
            g_string_append_printf(others, "%s%s", others->len ? " " : "", *each);
    return value;
}

static void add_sweep(gallery *self, chart drawn, const char *parameter, figure which) {
    for (guint i = 0; i < self->timed->len; i++) {
        const contender *each = self->timed->pdata[i];
        g_autoptr(GString) others = g_string_new(NULL);
        double at = take_parameter(each->scenario->params, parameter, others);
        scenario rest = *each->scenario;
        rest.params = others->str;
        g_autofree char *panel = word_scenario(&rest, self->shown);
        chart_add(&drawn, panel, each, json_real(at), sample_figure(each->typical, which));
    }
    finish(self, &drawn);
}

static const char cost_label[] = "cost (ns per operation)";
static const char medians[] = "Medians of the rounds, on logarithmic axes.";

static void add_sweeps(gallery *self) {
    static const struct {
        const char *parameter, *title, *label;
    } sweeps[] = {
        {"size", "Cost against pool size", "size (objects per pool)"},
        {"distinct", "Cost against distinct objects", "distinct (objects taken in turn)"},
        {"depth", "Cost against nesting", "depth (pools)"},
        {"hot", "Cost against shared objects", "hot (objects shared)"},
        {"every", "Cost against how often the pool drains", "every (iterations per drain)"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(sweeps); i++) {
        g_autofree char *name = g_strconcat("cost-by-", sweeps[i].parameter, NULL);
        chart cost = {
            .name = name,
            .kind = CHART_LINES,
            .title = sweeps[i].title,
            .caption = medians,
            .place_label = sweeps[i].label,
            .value_label = cost_label,
            .fewest_places = 2,
        };
        add_sweep(self, cost, sweeps[i].parameter, FIGURE_COST);
    }
    const char *every = sweeps[G_N_ELEMENTS(sweeps) - 1].label;
    chart heap = {
        .name = "heap-by-every",
        .kind = CHART_LINES,
        .title = "Peak heap against how often the pool drains",
        .caption = medians,
        .place_label = every,
        .value_label = "peak heap (bytes)",
        .fewest_places = 2,
    };
    add_sweep(self, heap, "every", FIGURE_HEAP_BYTES);
    chart pool = {
        .name = "pool-bytes-by-every",
        .kind = CHART_LINES,
        .title = "Peak pool storage against how often the pool drains",
        .caption = medians,
        .place_label = every,
        .value_label = "peak pool storage (bytes)",
        .fewest_places = 2,
    };
    add_sweep(self, pool, "every", FIGURE_PEAK_BYTES);
}

static void add_axes(gallery *self) {
    chart threads = {
        .name = "throughput-by-threads",
        .kind = CHART_LINES,
        .title = "Throughput against threads",
        .caption = medians,
        .place_label = "threads",
        .value_label = "throughput (operations per second)",
        .fewest_places = 2,
    };
    chart counting = {
        .name = "cost-by-counting",
        .kind = CHART_DOTS,
        .title = "Cost by kind of counting",
        .caption = medians,
        .place_label = "counting",
        .value_label = cost_label,
        .fewest_places = 2,
    };
    chart allocator = {
        .name = "cost-by-allocator",
        .kind = CHART_DOTS,
        .title = "Cost by allocator",
        .caption = medians,
        .place_label = "allocator",
        .value_label = cost_label,
        .fewest_places = 2,
    };
    for (guint i = 0; i < self->timed->len; i++) {
        const contender *each = self->timed->pdata[i];
        const scenario *where = each->scenario;
        add_point(&threads, each, self->shown & ~AXIS_THREADS, json_integer(where->threads),
                  sample_figure(each->typical, FIGURE_THROUGHPUT));
        add_point(&counting, each, self->shown & ~AXIS_COUNTING, chart_text(where->counting),
                  cost_of(each));
        add_point(&allocator, each, self->shown & ~AXIS_ALLOCATOR, chart_text(where->allocator),
                  cost_of(each));
    }
    finish(self, &threads);
    finish(self, &counting);
    finish(self, &allocator);
}

static void add_pauses(gallery *self) {
    const char *const places[] = {"p50", "p99", "p99.9", "max"};
    chart pauses = {
        .name = "pauses",
        .kind = CHART_LINES,
        .title = "How long a pop pauses its thread",
        .caption = medians,
        .place_label = "percentile of pops",
        .value_label = "pause (ns)",
    };
    for (guint i = 0; i < self->timed->len; i++) {
        const contender *each = self->timed->pdata[i];
        for (size_t j = 0; j < G_N_ELEMENTS(places); j++)
            add_point(&pauses, each, self->shown, json_string(places[j]),
                      sample_figure(each->typical, FIGURE_PAUSE_P50 + j));
    }
    finish(self, &pauses);
}

static void add_memory(gallery *self, const char *name, const char *title, const char *label,
                       figure which) {
    chart memory = {
        .name = name,
        .kind = CHART_DOTS,
        .title = title,
        .caption = "Medians, on logarithmic axes. Lower left is better.",
        .place_label = cost_label,
        .value_label = label,
    };
    for (guint i = 0; i < self->timed->len; i++) {
        const contender *each = self->timed->pdata[i];
        add_point(&memory, each, self->shown, json_real(cost_of(each)),
                  sample_figure(each->typical, which));
    }
    finish(self, &memory);
}

/* Shards put each scenario on one host, and a curve needs several scenarios. */
static bool are_shards(const GPtrArray *scenarios) {
    for (guint i = 1; i < scenarios->len; i++)
        if (scenario_order(scenarios->pdata[i - 1], scenarios->pdata[i]) == 0)
            return false;
    return true;
}

json_t *figures_of(const comparison *self) {
    const dataset *results = self->results;
    g_autoptr(GPtrArray) timed = g_ptr_array_new();
    for (guint i = 0; i < results->scenarios->len; i++) {
        const GPtrArray *contenders = ((scenario *)results->scenarios->pdata[i])->contenders;
        for (guint j = 0; j < contenders->len; j++)
            if (((contender *)contenders->pdata[j])->typical)
                g_ptr_array_add(timed, contenders->pdata[j]);
    }
    g_autofree char *common = word_axes(results->scenarios->pdata[0], ~results->varying);
    bool mixed = results->varying & AXIS_HOST && are_shards(results->scenarios);
    g_autofree char *caption = g_strconcat(*common ? " (" : "", common, *common ? ")" : "",
                                           mixed ? " Scenarios ran on different hosts." : "", NULL);
    gallery all = {self, timed, results->varying & ~(mixed ? AXIS_HOST : 0), caption, json_array()};
    if (self->count > 0)
        add_speedups(&all);
    add_sweeps(&all);
    add_axes(&all);
    add_pauses(&all);
    add_memory(&all, "memory-against-speed", "Pool storage against speed",
               "peak pool storage (bytes)", FIGURE_PEAK_BYTES);
    add_memory(&all, "heap-against-speed", "Peak heap against speed", "peak heap (bytes)",
               FIGURE_HEAP_BYTES);
    figures_add_traces(all.figures, results);
    return all.figures;
}
