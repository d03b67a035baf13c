/* Which charts a comparison supports, and what is in them. */
#pragma once

#include "harness/analysis/regression.h"
#include "harness/report/chart.h"

/* An array of charts, as chart.h describes them. Release it. */
json_t *charts_of(const comparison *self, bool for_paper);
json_t *charts_of_changes(const regression_check *self, bool for_paper);

/* The rest is for the files that make the charts. */
typedef struct {
    const comparison *compared;
    GPtrArray *timed;   /* every contender with a timing, in scenario order, inline first */
    axis_set shown;     /* in titles */
    const char *common; /* what ends every caption */
    const char *cost_label;
    bool for_paper;
    json_t *charts;
} chart_set;

void charts_finish(chart_set *self, chart drawn);

/* Such as "fill size=256, 2 threads, inline". Free it. */
char *charts_panel_title(const setup *where, axis_set shown, const contender *subject);

/* What pool, counting and allocator each give, where contenders are whole configurations. */
void charts_add_breakdown(chart_set *self);

/* A curve for each numeric parameter and setting that has several values. */
void charts_add_sweeps(chart_set *self);

/* Of the traces that the runs' details describe. */
void charts_add_traces(chart_set *self);
