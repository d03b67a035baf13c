/* What analysis keeps of a row that has a timing. Only measured figures take room. */
#pragma once

#include "harness/results/row.h"

typedef enum {
    FIGURE_COST,
    FIGURE_THROUGHPUT,
    FIGURE_FILL,
    FIGURE_DRAIN,
    FIGURE_PAUSE_P50,
    FIGURE_PAUSE_P99,
    FIGURE_PAUSE_P999,
    FIGURE_PAUSE_MAX,
    FIGURE_CLOCK,
    FIGURE_PEAK_ENTRIES,
    FIGURE_PEAK_BYTES,
    FIGURE_KEPT_BYTES,
    FIGURE_HEAP_BYTES,
    /* From here on, divided by `ops`: samples differ in length, so their totals don't compare. */
    FIGURE_PAGE_FAULTS,
    FIGURE_CONTEXT_SWITCHES,
    FIGURE_CYCLES,
    FIGURE_INSTRUCTIONS,
    FIGURE_CACHE_MISSES,
    FIGURE_BRANCH_MISSES,
    FIGURE_COUNT
} figure;

typedef struct {
    const char *run, *thread_shares;
    int round;
    guint32 measured; /* one bit per figure */
    double values[];
} sample;

/* Its column in the output of `compare`. */
const char *figure_name(figure which);

/* Free both with g_free. The row's run is not copied, and its shares are left out. */
sample *sample_new(const result_row *row);
sample *sample_of_medians(const GPtrArray *samples);

/* NAN if it was not measured, or if there is no sample. */
double sample_figure(const sample *self, figure which);

/* By run, then round. 0 for two samples that form a pair. */
int sample_order(const sample *a, const sample *b);
