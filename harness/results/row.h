/* One sample's result, and the table of columns that both the writer and the reader follow. */
#pragma once

#include "harness/model/metrics.h"
#include "harness/model/setup.h"

#define RESULT_FORMAT 2
#define RESULT_OK "ok"
#define ROLE_POOL "pool"
#define ROLE_FLOOR "floor"
#define ROLE_RECORDED "recorded"

/* Text is never null. A number that was not measured is NAN here and empty in the file. Counts are
 * doubles too, which hold every whole number up to 2^53. */
typedef struct {
    double format, round;
    const char *run, *status, *role, *compiler;
    setup setup;
    const char *in_scenario; /* "counting=plain" if the contender fixes an axis: see below */
    const char *cpus, *thread_shares, *heap_timeline;
    const char *counters; /* the workload's own, as in "name=value name=value" */
    double metrics[MAX_METRICS];
} result_row;

/* A row of today's format with empty text and nothing measured. */
result_row result_row_blank(void);

/* What the scenario has for the axes that a contender fixes, as a row's `in_scenario`. */
const char *in_scenario_text(const setup *scenario, axis_set fixed);

/* The row's scenario, and the axes that its contender fixes. */
setup result_row_scenario(const result_row *row, axis_set *fixed);

typedef enum {
    COLUMN_KEYWORD, /* one of our own words: read in lower case */
    COLUMN_NAME,    /* anyone's text: keeps its spelling, matches in any letter case */
    COLUMN_LIST,    /* numbers separated by spaces */
    COLUMN_ORDINAL, /* a whole number from 1, never empty */
    COLUMN_INDEX,   /* the same from 0 */
    COLUMN_NUMBER,
} column_kind;

typedef struct {
    const char *name;
    column_kind kind;
    bool required;
    size_t offset; /* in a result_row, of text or a double as the kind says; of text for an axis */
    axis axis;     /* AXIS_COUNT if it is none */
} result_column;

enum { MAX_COLUMNS = 64 };

/* Ends with a null name. */
const result_column *result_columns(void);

static inline bool column_is_text(const result_column *column) {
    return column->kind < COLUMN_ORDINAL;
}

/* The line that starts a results file, without its newline. Free it. */
char *result_header(void);
