/* The metrics: every number that a sample can report. The results' columns, medians, tables and
 * exports follow this table. A new metric is a row in metrics.c, and the code that reports it. */
#pragma once

#include <stdbool.h>

typedef enum { UNIT_PLAIN, UNIT_COUNT, UNIT_NANOSECONDS, UNIT_BYTES, UNIT_PER_MILLION } metric_unit;

enum {
    METRIC_REQUIRED = 1 << 0,  /* every results file has its column */
    METRIC_TOTAL = 1 << 1,     /* samples differ in length, so analysis divides it by `ops` */
    METRIC_NO_MEDIAN = 1 << 2, /* describes the sample, not the pool */
    METRIC_ASIDE = 1 << 3,     /* shown only beside another metric of its table */
    METRIC_EXACT = 1 << 4,     /* repeats to 0.1%, so that one round is enough */
};

typedef struct {
    const char *name; /* of its column */
    unsigned flags;
    metric_unit unit;
    const char *table, *heading; /* where `compare` shows it; optional */
} metric_info;

typedef int metric;

/* Those that come first in the table. */
enum {
    METRIC_OPS,
    METRIC_SECONDS,
    METRIC_COST,
    METRIC_THROUGHPUT,
    METRIC_CONTROL,
    MAX_METRICS = 32
};

extern const metric_info metrics[];
extern const metric metric_count;

/* Stops the program if there is none. */
metric metric_named(const char *name);
