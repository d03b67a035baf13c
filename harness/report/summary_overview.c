#include "harness/analysis/lineup.h"
#include "harness/report/summary.h"
#include "harness/report/wording.h"

enum { MAX_CONTENDERS = 64 }; /* a wider grid is no overview */

static void add_scenario(table *grid, const GPtrArray *columns, const dataset *results,
                         const scenario *each) {
    g_autofree char *name = setup_describe(&each->setup, 0);
    table_take(grid, g_strconcat(name, scenario_uses_pool(each) ? "" : " (no pool)", NULL));
    for (guint i = 0; i < columns->len; i++) {
        const contender *like = columns->pdata[i], *subject = lineup_find(each, like);
        table_take(grid, subject
                             ? word_speedup(subject)
                             : g_strdup(lineup_omission(results, each, like) ? "left out" : ""));
    }
}

/* By all that is not the workload and its parameters. */
static int by_setting(const void *a, const void *b) {
    return setup_order(*(setup *const *)a, *(setup *const *)b,
                       ~(AXIS_BIT(AXIS_WORKLOAD) | AXIS_BIT(AXIS_PARAMS)));
}

static void add_groups(table *grid, const GPtrArray *columns, const dataset *results) {
    g_autoptr(GPtrArray) sorted = g_ptr_array_new();
    for (guint i = 0; i < results->scenarios->len; i++) {
        bool has_speedup = false;
        for (guint j = 0; j < columns->len; j++) {
            const contender *each = lineup_find(results->scenarios->pdata[i], columns->pdata[j]);
            has_speedup |= each && each->baseline;
        }
        if (has_speedup)
            g_ptr_array_add(sorted, results->scenarios->pdata[i]);
    }
    g_ptr_array_sort(sorted, by_setting);

    scenario **scenarios = (scenario **)sorted->pdata;
    for (guint start = 0, end = 0; start < sorted->len; start = end) {
        g_autofree char *setting = setup_describe_axes(&scenarios[start]->setup, results->varying);
        if (*setting)
            table_take_group(grid, g_steal_pointer(&setting));
        for (; end < sorted->len && !by_setting(&scenarios[start], &scenarios[end]); end++)
            add_scenario(grid, columns, results, scenarios[end]);
        if (end - start == 1)
            continue;
        table_add(grid, "geometric mean");
        for (guint i = 0; i < columns->len; i++)
            table_take(grid, word_number(lineup_mean_speedup(scenarios + start, end - start,
                                                             columns->pdata[i])));
    }
}

static table *grid_for(const comparison *self, const GPtrArray *lineup, const char *binding) {
    g_autofree char *baseline = word_baseline(self, binding);
    table *grid =
        table_new("Speedup of the %s binding over %s (~ is inconclusive)", binding, baseline);
    g_autoptr(GPtrArray) columns = g_ptr_array_new();
    table_add_column(grid, "workload", false);
    for (guint i = 0; i < lineup->len; i++) {
        contender *like = lineup->pdata[i];
        if (like->setup.of[AXIS_BINDING] != binding)
            continue;
        g_autofree char *name = word_name(like);
        g_ptr_array_add(columns, like);
        table_add_column(grid, name, true);
    }
    grid->is_grid = true;
    add_groups(grid, columns, self->results);
    return grid;
}

void summary_print_overview(const comparison *self, table_style style, FILE *out) {
    g_autoptr(GPtrArray) lineup = lineup_of(self->results);
    if (self->count == 0 || lineup->len > MAX_CONTENDERS)
        return;
    g_autoptr(GHashTable) printed = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < lineup->len; i++) {
        const char *binding = ((contender *)lineup->pdata[i])->setup.of[AXIS_BINDING];
        if (g_hash_table_add(printed, (char *)binding)) {
            g_autoptr(table) grid = grid_for(self, lineup, binding);
            table_print(grid, style, out);
        }
    }
}
