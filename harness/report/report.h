/* The folder that `plot` writes: each chart as PNG and SVG, and index.html, which holds them all.
 */
#pragma once

#include "harness/analysis/comparison.h"

#include <stdio.h>

/* Returns the number of charts. Replaces an earlier report, but refuses anyone else's page. */
size_t report_write(const comparison *self, const char *folder);

/* What marks a page as ours. */
#define REPORT_SIGNATURE "<!DOCTYPE html>\n<meta name=generator content=poolbench>\n"

/* The page, with the charts' SVG files read from `folder`. */
void report_print_page(const comparison *self, const json_t *charts, const char *folder, FILE *out);
