#include "harness/analysis/lineup.h"
#include "harness/report/summary.h"
#include "harness/report/wording.h"
#include "harness/results/details.h"

#include <math.h>

enum { MOST_CONTENDERS = 64 }; /* a wider grid is no overview */

typedef struct {
    const contender *like;
    double log_total;
    guint count;
} grid_column;

static const char *absence(const scenario *each, const char *impl, const json_t *left_out) {
    for (size_t i = 0; i < json_array_size(left_out); i++) {
        const json_t *entry = json_array_get(left_out, i);
        if (g_ascii_strcasecmp(details_text(entry, "impl"), impl) == 0 &&
            lineup_explains(entry, each))
            return "left out";
    }
    return "";
}

static void add_scenario(table *grid, GArray *columns, const scenario *each,
                         const json_t *left_out) {
    table_take(grid, word_scenario(each, 0));
    for (guint i = 0; i < columns->len; i++) {
        grid_column *column = &g_array_index(columns, grid_column, i);
        const contender *subject = lineup_find(each, column->like);
        table_take(grid, subject ? word_speedup(subject)
                                 : g_strdup(absence(each, column->like->impl, left_out)));
        if (subject && subject->pairs > 0) {
            column->log_total += log(subject->speedup.value);
            column->count++;
        }
    }
}

/* A mean over other scenarios than its neighbours' would invite a false comparison. */
static void add_means(table *grid, GArray *columns, guint scenarios) {
    table_add(grid, "geometric mean");
    for (guint i = 0; i < columns->len; i++) {
        grid_column *column = &g_array_index(columns, grid_column, i);
        bool complete = column->count == scenarios;
        table_take(grid, word_number(complete ? exp(column->log_total / scenarios) : NAN));
    }
}

static int by_setting(const void *first, const void *second) {
    const scenario *a = *(scenario *const *)first, *b = *(scenario *const *)second;
    int order = name_order(a->host, b->host);
    order = order ? order : name_order(a->counting, b->counting);
    order = order ? order : name_order(a->allocator, b->allocator);
    return order ? order : a->threads - b->threads;
}

/* Workloads in groups of one host, counting, allocator and number of threads. */
static void add_groups(table *grid, GArray *columns, const dataset *results) {
    json_auto_t *left_out = lineup_left_out(results);
    g_autoptr(GPtrArray) sorted = g_ptr_array_new();
    for (guint i = 0; i < results->scenarios->len; i++)
        if (((scenario *)results->scenarios->pdata[i])->baseline)
            g_ptr_array_add(sorted, results->scenarios->pdata[i]);
    g_ptr_array_sort(sorted, by_setting);

    for (guint start = 0, end = 0; start < sorted->len; start = end) {
        if (results->varying)
            table_take_group(grid, word_axes(sorted->pdata[start], results->varying));
        for (guint i = 0; i < columns->len; i++) {
            grid_column *column = &g_array_index(columns, grid_column, i);
            *column = (grid_column){.like = column->like};
        }
        for (; end < sorted->len && !by_setting(&sorted->pdata[start], &sorted->pdata[end]); end++)
            add_scenario(grid, columns, sorted->pdata[end], left_out);
        if (end - start > 1)
            add_means(grid, columns, end - start);
    }
}

static table *grid_for(const comparison *self, const GPtrArray *lineup, const char *binding) {
    g_autofree char *baseline = baseline_label(self);
    table *grid =
        table_new("Speedup of the %s binding over %s (~ is inconclusive)", binding, baseline);
    g_autoptr(GArray) columns = g_array_new(FALSE, FALSE, sizeof(grid_column));
    table_add_column(grid, "workload", false);
    for (guint i = 0; i < lineup->len; i++) {
        grid_column column = {.like = lineup->pdata[i]};
        if (column.like->binding != binding)
            continue;
        g_array_append_val(columns, column);
        table_add_column(grid, is_floor(column.like->impl) ? "none (floor)" : column.like->impl,
                         true);
    }
    grid->is_grid = true;
    add_groups(grid, columns, self->results);
    return grid;
}

void summary_print_overview(const comparison *self, table_style style, FILE *out) {
    g_autoptr(GPtrArray) lineup = lineup_of(self->results);
    if (self->count == 0 || lineup->len > MOST_CONTENDERS)
        return;
    g_autoptr(GHashTable) printed = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < lineup->len; i++) {
        const char *binding = ((contender *)lineup->pdata[i])->binding;
        if (g_hash_table_add(printed, (char *)binding)) {
            g_autoptr(table) grid = grid_for(self, lineup, binding);
            table_print(grid, style, out);
        }
    }
}
