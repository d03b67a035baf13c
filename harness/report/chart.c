#include "harness/report/chart.h"

#include "harness/report/wording.h"

#include <math.h>

static const struct {
    const char *name;
    size_t panels_per_page, panels_on_paper;
} kinds[] = {
    [CHART_LINES] = {"lines", 12, 4},        [CHART_DOTS] = {"dots", 12, 4},
    [CHART_INTERVALS] = {"intervals", 4, 2}, [CHART_MEANS] = {"means", 4, 2},
    [CHART_ROUNDS] = {"rounds", 4, 2},       [CHART_HEAT] = {"heat", 4, 2},
    [CHART_BARS] = {"bars", 12, 4},          [CHART_CURVES] = {"curves", 12, 4},
    [CHART_STEPS] = {"steps", 6, 2},
};

json_t *chart_text(const char *text) {
    g_autofree char *printable = word_printable(text);
    return json_string(printable);
}

/* Takes `fresh`, which becomes the member if there is none yet. */
static json_t *member(json_t *object, const char *key, json_t *fresh) {
    json_auto_t *taken = fresh;
    if (!json_object_get(object, key))
        json_object_set_nocheck(object, key, taken);
    return json_object_get(object, key);
}

json_t *chart_add(chart *self, const char *panel, const contender *subject, json_t *at,
                  double value) {
    json_auto_t *place = at;
    if (!place || !isfinite(value))
        return NULL;
    if (!self->panels)
        self->panels = json_object();
    const char *pool = subject ? subject->name : "",
               *binding = subject ? subject->setup.of[AXIS_BINDING] : "";
    g_autofree char *key = g_strconcat(pool, "/", binding, NULL);
    json_t *series =
        member(member(self->panels, panel, json_object()), key,
               json_pack("{so so sb s[]}", "pool", chart_text(pool), "binding", chart_text(binding),
                         "floor", subject && subject->is_floor, "points"));
    json_t *point = json_pack("{sO sf}", "at", place, "value", value);
    json_array_append_new(json_object_get(series, "points"), point);
    return point;
}

json_t *chart_add_estimate(chart *self, const char *panel, const contender *subject, json_t *at,
                           estimate value) {
    json_t *point = chart_add(self, panel, subject, at, value.value);
    json_object_set_new(point, "low", json_real(value.low));
    json_object_set_new(point, "high", json_real(value.high));
    return point;
}

static json_t *finish_panel(const chart *self, const char *title, json_t *series_by_name) {
    json_auto_t *all_series = json_array();
    size_t places = 0;
    const char *name;
    json_t *series;
    json_object_foreach (series_by_name, name, series) {
        json_array_append(all_series, series);
        places = MAX(places, json_array_size(json_object_get(series, "points")));
    }
    if (places < self->min_places)
        return NULL;
    return json_pack("{so sO}", "title", chart_text(title), "series", all_series);
}

static bool is_taken(const json_t *name, const json_t *charts) {
    for (size_t i = 0; i < json_array_size(charts); i++)
        if (json_equal(name, json_object_get(json_array_get(charts, i), "name")))
            return true;
    return false;
}

static json_t *start_page(const chart *self, json_t *charts) {
    json_t *panels = json_array(), *name = json_string(self->name);
    for (int number = 2; is_taken(name, charts); number++) {
        json_decref(name);
        name = json_sprintf("%s-%d", self->name, number);
    }
    json_array_append_new(
        charts, json_pack("{so ss so so so so sb so}", "name", name, "kind", kinds[self->kind].name,
                          "title", chart_text(self->title), "caption", chart_text(self->caption),
                          "place_label", chart_text(self->place_label), "value_label",
                          chart_text(self->value_label), "higher_is_better", self->higher_is_better,
                          "panels", panels));
    return panels;
}

void chart_finish(chart *self, bool for_paper, json_t *charts) {
    json_auto_t *panels = g_steal_pointer(&self->panels);
    size_t count = 0, per_page = for_paper ? kinds[self->kind].panels_on_paper
                                           : kinds[self->kind].panels_per_page;
    json_t *page = NULL, *series_by_name;
    const char *title;
    json_object_foreach (panels, title, series_by_name) {
        json_t *panel = finish_panel(self, title, series_by_name);
        if (!panel)
            continue;
        if (count++ % per_page == 0)
            page = start_page(self, charts);
        json_array_append_new(page, panel);
    }
}
