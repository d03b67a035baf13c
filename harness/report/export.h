/* Comparisons for programs: one record per contender, as CSV or as a JSON array of objects. */
#pragma once

#include "harness/analysis/comparison.h"
#include "harness/analysis/regression.h"

typedef enum { EXPORT_CSV, EXPORT_JSON } export_format;

void export_comparison(const comparison *self, export_format format, FILE *out);
void export_changes(const regression_check *self, export_format format, FILE *out);

/* Google Benchmark's JSON, with a repetition for each round. */
void export_gbench(const dataset *results, FILE *out);

/* "ns_per_op", or "cycles_per_op" for a total. Free it. */
char *export_metric_name(metric which);
