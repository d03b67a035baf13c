#include "harness/report/summary.h"
#include "harness/report/wording.h"

#include <math.h>

typedef struct {
    const char *heading;
    char *(*word)(double);
    figure figure;
    bool calls_for_row; /* the others are shown only beside such a figure */
} cost_column;

static const cost_column pauses[] = {
    {"fill ns/op", word_number, FIGURE_FILL, true},
    {"drain ns/op", word_number, FIGURE_DRAIN, true},
    {"pause p50", word_duration, FIGURE_PAUSE_P50, true},
    {"p99", word_duration, FIGURE_PAUSE_P99, true},
    {"p99.9", word_duration, FIGURE_PAUSE_P999, true},
    {"max", word_duration, FIGURE_PAUSE_MAX, true},
    {0},
};

static const cost_column memory[] = {
    {"entries", word_count, FIGURE_PEAK_ENTRIES, true},
    {"pool peak", word_bytes, FIGURE_PEAK_BYTES, true},
    {"pool kept", word_bytes, FIGURE_KEPT_BYTES, true},
    {"heap peak", word_bytes, FIGURE_HEAP_BYTES, true},
    {"faults/Mop", word_per_million, FIGURE_PAGE_FAULTS, false},
    {"switches/Mop", word_per_million, FIGURE_CONTEXT_SWITCHES, false},
    {0},
};

static const cost_column counters[] = {
    {"cycles", word_number, FIGURE_CYCLES, true},
    {"instructions", word_number, FIGURE_INSTRUCTIONS, true},
    {"cache misses", word_number, FIGURE_CACHE_MISSES, true},
    {"branch misses", word_number, FIGURE_BRANCH_MISSES, true},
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
