#include "harness/results/row.h"

#include <math.h>

#define COLUMN(field, kind)                                                                        \
    { #field, offsetof(result_row, field), COLUMN_##kind }

const result_column result_columns[RESULT_COLUMNS] = {
    COLUMN(format, ORDINAL),
    COLUMN(run, NAME),
    COLUMN(host, NAME),
    COLUMN(impl, NAME),
    COLUMN(binding, KEYWORD),
    COLUMN(workload, KEYWORD),
    COLUMN(params, NAME),
    COLUMN(counting, KEYWORD),
    COLUMN(allocator, KEYWORD),
    COLUMN(threads, ORDINAL),
    COLUMN(cpus, LIST),
    COLUMN(round, INDEX),
    COLUMN(status, NAME),
    COLUMN(ops, NUMBER),
    COLUMN(seconds, NUMBER),
    COLUMN(ns_per_op, NUMBER),
    COLUMN(ops_per_second, NUMBER),
    COLUMN(seed, NUMBER),
    COLUMN(fill_ns, NUMBER),
    COLUMN(drain_ns, NUMBER),
    COLUMN(pause_p50_ns, NUMBER),
    COLUMN(pause_p99_ns, NUMBER),
    COLUMN(pause_p999_ns, NUMBER),
    COLUMN(pause_max_ns, NUMBER),
    COLUMN(clock_ns, NUMBER),
    COLUMN(pool_peak_entries, NUMBER),
    COLUMN(pool_peak_bytes, NUMBER),
    COLUMN(pool_kept_bytes, NUMBER),
    COLUMN(heap_peak_bytes, NUMBER),
    COLUMN(page_faults, NUMBER),
    COLUMN(context_switches, NUMBER),
    COLUMN(cycles, NUMBER),
    COLUMN(instructions, NUMBER),
    COLUMN(cache_misses, NUMBER),
    COLUMN(branch_misses, NUMBER),
    COLUMN(thread_shares, LIST),
};

result_row result_row_blank(void) {
    result_row row;
    for (int i = 0; i < RESULT_COLUMNS; i++) {
        const result_column *column = &result_columns[i];
        if (column_is_text(column))
            G_STRUCT_MEMBER(const char *, &row, column->offset) = "";
        else
            G_STRUCT_MEMBER(double, &row, column->offset) = NAN;
    }
    row.format = RESULT_FORMAT;
    return row;
}

char *result_header(void) {
    const char *names[RESULT_COLUMNS + 1] = {0};
    for (int i = 0; i < RESULT_COLUMNS; i++)
        names[i] = result_columns[i].name;
    return g_strjoinv(",", (char **)names);
}
