#include "harness/analysis/pool_name.h"
#include "harness/report/charts.h"

/* What our own workloads' parameters mean. */
static const char *label_of(const char *parameter) {
    static const char *const labels[][2] = {{"distinct", "distinct (objects taken in turn)"},
                                            {"hot", "hot (objects shared)"},
                                            {"every", "every (iterations per drain)"}};
    for (size_t i = 0; i < G_N_ELEMENTS(labels); i++)
        if (g_str_equal(parameter, labels[i][0]))
            return labels[i][1];
    return parameter;
}

typedef void point_adder(const chart_set *self, chart *drawn, const contender *subject,
                         const char *name, metric which);

static void add_parameter_point(const chart_set *self, chart *drawn, const contender *subject,
                                const char *parameter, metric which) {
    double at = value_as_number(json_object_get(subject->scenario->params, parameter));
    if (isnan(at))
        return;
    json_auto_t *others = json_copy(subject->scenario->params);
    json_object_del(others, parameter);
    setup rest = subject->scenario->setup;
    rest.of[AXIS_PARAMS] = params_to_value(others);
    g_autofree char *panel = charts_panel_title(&rest, self->shown, subject);
    chart_add_estimate(drawn, panel, subject, json_real(at), median_with_interval(subject, which));
}

/* The contenders that differ only in this setting make one curve. */
static void add_setting_point(const chart_set *self, chart *drawn, const contender *subject,
                              const char *setting, metric which) {
    g_auto(pool_name) name = pool_name_split(subject->name);
    double at = value_as_number(json_object_get(name.settings, setting));
    if (isnan(at))
        return;
    g_autofree char *rest = pool_name_without(&name, setting);
    g_autofree char *panel = charts_panel_title(&subject->scenario->setup, self->shown, subject);
    contender curve = *subject;
    curve.name = rest;
    chart_add_estimate(drawn, panel, &curve, json_real(at), median_with_interval(subject, which));
}

static void add_curves(chart_set *self, json_t *names, point_adder *add_point) {
    const struct {
        const char *file, *title, *label;
        metric metric;
    } figures[] = {
        {"cost", "Cost", self->cost_label, self->compared->metric},
        {"heap", "Peak heap", "peak heap (bytes)", metric_named("heap_peak_bytes")},
        {"resident", "Peak resident memory", "peak growth of resident memory (bytes)",
         metric_named("resident_peak_bytes")},
        {"pool-bytes", "Peak pool storage", "peak pool storage (bytes)",
         metric_named("pool_peak_bytes")},
        {"pause", "Longest pause", "longest pause (ns)", metric_named("pause_max_ns")},
    };
    for (void *at = json_object_iter(names); at; at = json_object_iter_next(names, at))
        for (size_t i = 0; i < G_N_ELEMENTS(figures); i++) {
            const char *name = json_object_iter_key(at);
            g_autofree char *file = g_strdup_printf("%s-by-%.60s", figures[i].file, name);
            g_autofree char *title = g_strdup_printf("%s against %s", figures[i].title, name);
            g_strcanon(file, G_CSET_a_2_z G_CSET_DIGITS "-_", '_');
            chart drawn = {file,           CHART_LINES,      title,          NULL,
                           label_of(name), figures[i].label, .min_places = 2};
            for (guint j = 0; j < self->timed->len; j++)
                add_point(self, &drawn, self->timed->pdata[j], name, figures[i].metric);
            charts_finish(self, drawn);
        }
}

void charts_add_sweeps(chart_set *self) {
    json_auto_t *parameters = json_object(), *settings = json_object();
    for (guint i = 0; i < self->timed->len; i++) {
        const contender *each = self->timed->pdata[i];
        g_auto(pool_name) name = pool_name_split(each->name);
        json_object_update(parameters, each->scenario->params);
        json_object_update(settings, name.settings);
    }
    add_curves(self, parameters, add_parameter_point);
    add_curves(self, settings, add_setting_point);
}
