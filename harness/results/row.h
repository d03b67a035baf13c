/* One sample's result, and the table of columns that both the writer and the reader follow. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define RESULT_FORMAT 1
#define RESULT_OK "ok"

/* Text is never null. A number that was not measured is NAN here and empty in the file. Counts are
 * doubles too, which hold every whole number up to 2^53. */
typedef struct {
    double format;
    const char *run, *host, *impl, *binding, *workload, *params, *counting, *allocator;
    double threads;
    const char *cpus;
    double round; /* from 1 */
    const char *status;
    double ops, seconds, ns_per_op, ops_per_second;

    /* A file may lack these. */
    double seed;
    double fill_ns, drain_ns; /* per operation */
    double pause_p50_ns, pause_p99_ns, pause_p999_ns, pause_max_ns, clock_ns;
    double pool_peak_entries, pool_peak_bytes, pool_kept_bytes, heap_peak_bytes;
    double page_faults, context_switches, cycles, instructions, cache_misses, branch_misses;
    const char *thread_shares; /* fractions of the total throughput, such as "0.52 0.48" */
} result_row;

/* `none` releases at once. It shows the least a workload can cost, and is not a pool. */
static inline bool is_floor(const char *impl) {
    return g_ascii_strcasecmp(impl, "none") == 0;
}

/* A row of today's format with empty text and nothing measured. */
result_row result_row_blank(void);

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
    size_t offset;
    column_kind kind;
} result_column;

enum { RESULT_REQUIRED_COLUMNS = 17, RESULT_COLUMNS = 36 };
extern const result_column result_columns[RESULT_COLUMNS];

static inline bool column_is_text(const result_column *column) {
    return column->kind < COLUMN_ORDINAL;
}

/* The line that starts a results file, without its newline. Free it. */
char *result_header(void);
