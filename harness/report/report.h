/* The folder that `plot` writes: each chart as PNG and SVG, and index.html, which holds them all;
 * or, for a paper, each chart as PDF. */
#pragma once

#include "harness/analysis/regression.h"

#include <stdio.h>

typedef struct {
    const char *folder;
    double paper_width; /* in inches; 0 for the HTML report */
} report_target;

/* These return the number of charts. They replace an earlier report, but refuse anyone else's. */
size_t report_write(const comparison *self, const report_target *target);
size_t report_write_changes(const regression_check *self, const report_target *target);

/* What marks a page as ours. */
#define REPORT_SIGNATURE "<!DOCTYPE html>\n<meta name=generator content=poolbench>\n"

/* The pages, with the charts' SVG files read from `folder`. Free them. */
char *report_page(const comparison *self, const json_t *charts, const char *folder);
char *report_page_of_changes(const regression_check *self, const json_t *charts,
                             const char *folder);
