#include "harness/analysis/sample.h"

#include "harness/analysis/statistics.h"

#include <math.h>
#include <string.h>

#define AS_MEASURED(field)                                                                         \
    { #field, offsetof(result_row, field) }
#define PER_OPERATION(field)                                                                       \
    { #field "_per_op", offsetof(result_row, field) }

static const struct {
    const char *name;
    size_t offset;
} figures[FIGURE_COUNT] = {
    [FIGURE_COST] = AS_MEASURED(ns_per_op),
    [FIGURE_THROUGHPUT] = AS_MEASURED(ops_per_second),
    [FIGURE_FILL] = AS_MEASURED(fill_ns),
    [FIGURE_DRAIN] = AS_MEASURED(drain_ns),
    [FIGURE_PAUSE_P50] = AS_MEASURED(pause_p50_ns),
    [FIGURE_PAUSE_P99] = AS_MEASURED(pause_p99_ns),
    [FIGURE_PAUSE_P999] = AS_MEASURED(pause_p999_ns),
    [FIGURE_PAUSE_MAX] = AS_MEASURED(pause_max_ns),
    [FIGURE_CLOCK] = AS_MEASURED(clock_ns),
    [FIGURE_PEAK_ENTRIES] = AS_MEASURED(pool_peak_entries),
    [FIGURE_PEAK_BYTES] = AS_MEASURED(pool_peak_bytes),
    [FIGURE_KEPT_BYTES] = AS_MEASURED(pool_kept_bytes),
    [FIGURE_HEAP_BYTES] = AS_MEASURED(heap_peak_bytes),
    [FIGURE_PAGE_FAULTS] = PER_OPERATION(page_faults),
    [FIGURE_CONTEXT_SWITCHES] = PER_OPERATION(context_switches),
    [FIGURE_CYCLES] = PER_OPERATION(cycles),
    [FIGURE_INSTRUCTIONS] = PER_OPERATION(instructions),
    [FIGURE_CACHE_MISSES] = PER_OPERATION(cache_misses),
    [FIGURE_BRANCH_MISSES] = PER_OPERATION(branch_misses),
};

const char *figure_name(figure which) {
    return figures[which].name;
}

static sample *pack(double values[FIGURE_COUNT]) {
    sample head = {0};
    size_t count = 0;
    for (figure which = 0; which < FIGURE_COUNT; which++)
        if (isfinite(values[which])) {
            head.measured |= 1U << which;
            values[count++] = values[which];
        }
    sample *self = g_malloc(sizeof head + count * sizeof *values);
    *self = head;
    memcpy(self->values, values, count * sizeof *values);
    return self;
}

sample *sample_new(const result_row *row) {
    double values[FIGURE_COUNT];
    for (figure which = 0; which < FIGURE_COUNT; which++) {
        values[which] = G_STRUCT_MEMBER(double, row, figures[which].offset);
        if (which >= FIGURE_PAGE_FAULTS)
            values[which] /= row->ops;
    }
    sample *self = pack(values);
    self->run = row->run;
    self->round = (int)row->round;
    self->thread_shares = "";
    return self;
}

double sample_figure(const sample *self, figure which) {
    if (!self || !(self->measured >> which & 1))
        return NAN;
    return self->values[__builtin_popcount(self->measured & ((1U << which) - 1))];
}

/* Medians of shares would not add up, so these are the shares of the round nearest `cost`. */
static const char *shares_near(const GPtrArray *samples, double cost) {
    const sample *nearest = samples->pdata[0];
    for (guint i = 1; i < samples->len; i++)
        if (fabs(sample_figure(samples->pdata[i], FIGURE_COST) - cost) <
            fabs(sample_figure(nearest, FIGURE_COST) - cost))
            nearest = samples->pdata[i];
    return nearest->thread_shares;
}

sample *sample_of_medians(const GPtrArray *samples) {
    if (samples->len == 0)
        return NULL;
    size_t room = samples->len, counts[FIGURE_COUNT] = {0};
    g_autofree double *values = g_new(double, FIGURE_COUNT *room);
    for (guint i = 0; i < samples->len; i++) {
        const sample *each = samples->pdata[i];
        const double *value = each->values;
        for (figure which = 0; each->measured >> which; which++)
            if (each->measured >> which & 1)
                values[which * room + counts[which]++] = *value++;
    }
    double medians[FIGURE_COUNT];
    for (figure which = 0; which < FIGURE_COUNT; which++)
        medians[which] = median(values + which * room, counts[which]);
    sample *self = pack(medians);
    self->thread_shares = shares_near(samples, medians[FIGURE_COST]);
    return self;
}

int sample_order(const sample *a, const sample *b) {
    return a->run == b->run ? a->round - b->round : strcmp(a->run, b->run);
}
