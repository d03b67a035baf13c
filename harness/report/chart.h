/* A chart's numbers and words, as the JSON that scripts/plot draws:
 *
 *   {"name", "kind", "title", "caption", "place_label", "value_label", "higher_is_better",
 *    "panels": [{"title", "series": [{"pool", "binding", "floor", "points": [{"at", "value"}]}]}]}
 *
 * `at` is a number or a category. A point may have an interval, "low" and "high".
 * Panels, series and categories keep the order they came in. */
#pragma once

#include "harness/analysis/dataset.h"

typedef enum {
    CHART_LINES,     /* `at` across, `value` up */
    CHART_DOTS,      /* the same, not joined; a number in `at` is a cost */
    CHART_CURVES,    /* the same, in the order given, on linear axes and without markers */
    CHART_INTERVALS, /* a row per category, of ratios */
    CHART_MEANS,     /* the same with a row per series; points also have "text" */
    CHART_ROUNDS,    /* a row per category; points also have "rounds", a list of values */
    CHART_HEAT,      /* a row per category, a column per series; points also have "text" */
    CHART_BARS,      /* a row per category, and one series of percentages */
    CHART_STEPS,     /* the same of costs; points also have "text", and the last may have "total" */
} chart_kind;

typedef struct {
    const char *name; /* of its files */
    chart_kind kind;
    const char *title, *caption, *place_label, *value_label;
    size_t min_places; /* a panel with fewer different values of `at` is not worth drawing */
    bool higher_is_better;
    json_t *panels;
} chart;

/* Takes `at`, and returns the new point, or null if there is no value. `subject` may be null. */
json_t *chart_add(chart *self, const char *panel, const contender *subject, json_t *at,
                  double value);

json_t *chart_add_estimate(chart *self, const char *panel, const contender *subject, json_t *at,
                           estimate value);

/* Appends the chart to `charts` in as many pages as it needs, perhaps none, and empties it. */
void chart_finish(chart *self, bool for_paper, json_t *charts);

/* Anyone's text, fit to draw. */
json_t *chart_text(const char *text);
