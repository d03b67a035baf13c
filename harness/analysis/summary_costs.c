#include "harness/analysis/summary.h"
#include "harness/analysis/wording.h"

#include <math.h>

typedef struct {
    const char *heading;
    figure figure;
    char *(*word)(double);
    bool calls_for_row; /* the others are shown only beside such a figure */
} cost_column;

static const cost_column pauses[] = {
    {"fill ns/op", FIGURE_FILL, word_number, true},
    {"drain ns/op", FIGURE_DRAIN, word_number, true},
    {"pause p50", FIGURE_PAUSE_P50, word_duration, true},
    {"p99", FIGURE_PAUSE_P99, word_duration, true},
    {"p99.9", FIGURE_PAUSE_P999, word_duration, true},
    {"max", FIGURE_PAUSE_MAX, word_duration, true},
    {0},
};

static const cost_column memory[] = {
    {"entries", FIGURE_PEAK_ENTRIES, word_count, true},
    {"pool peak", FIGURE_PEAK_BYTES, word_bytes, true},
    {"pool kept", FIGURE_KEPT_BYTES, word_bytes, true},
    {"heap peak", FIGURE_HEAP_BYTES, word_bytes, true},
    {"faults/Mop", FIGURE_PAGE_FAULTS, word_per_million, false},
    {"switches/Mop", FIGURE_CONTEXT_SWITCHES, word_per_million, false},
    {0},
};

static const cost_column counters[] = {
    {"cycles", FIGURE_CYCLES, word_number, true},
    {"instructions", FIGURE_INSTRUCTIONS, word_number, true},
    {"cache misses", FIGURE_CACHE_MISSES, word_number, true},
    {"branch misses", FIGURE_BRANCH_MISSES, word_number, true},
    {0},
};

static void add_contender(table *costs, const cost_column *columns, const contender *subject) {
    bool wanted = false;
    for (const cost_column *column = columns; column->heading; column++)
        wanted |= column->calls_for_row && !isnan(sample_figure(subject->typical, column->figure));
    if (!wanted)
        return;
    table_take(costs, g_strconcat(subject->impl, is_floor(subject->impl) ? " (floor)" : "", NULL));
    table_add(costs, subject->binding);
    for (const cost_column *column = columns; column->heading; column++)
        table_take(costs, column->word(sample_figure(subject->typical, column->figure)));
}

static void print_costs(const dataset *results, const char *title, const cost_column *columns,
                        table_style style, FILE *out) {
    g_autoptr(table) costs = table_new("%s", title);
    table_add_column(costs, "pool", false);
    table_add_column(costs, "binding", false);
    for (const cost_column *column = columns; column->heading; column++)
        table_add_column(costs, column->heading, true);
    for (guint i = 0; i < results->scenarios->len; i++) {
        const scenario *each = results->scenarios->pdata[i];
        table_take_group(costs, word_scenario(each, results->varying));
        for (guint j = 0; j < each->contenders->len; j++)
            add_contender(costs, columns, each->contenders->pdata[j]);
    }
    table_print(costs, style, out);
}

void summary_print_costs(const comparison *self, table_style style, FILE *out) {
    print_costs(self->results, "Hardware events per operation", counters, style, out);
    print_costs(self->results, "Memory", memory, style, out);
    print_costs(self->results, "Fill, drain and the pause of a pop", pauses, style, out);
}
