#include "harness/analysis/lineup.h"
#include "harness/report/summary.h"
#include "harness/report/wording.h"

enum { MAX_CONTENDERS = 64 }; /* a wider grid is no overview */

/* Contenders that stand for a column each: these names, in one binding. */
static GArray *columns_in(const GPtrArray *named, const char *binding) {
    GArray *columns = g_array_new(FALSE, FALSE, sizeof(contender));
    for (guint i = 0; i < named->len; i++) {
        contender like = *(contender *)named->pdata[i];
        like.setup.of[AXIS_BINDING] = binding;
        g_array_append_val(columns, like);
    }
    return columns;
}

static void add_scenario(table *grid, const GArray *columns, const dataset *results,
                         const scenario *each) {
    g_autofree char *name = setup_describe(&each->setup, 0);
    table_take(grid, g_strconcat(name, scenario_uses_pool(each) ? "" : " (no pool)", NULL));
    for (guint i = 0; i < columns->len; i++) {
        const contender *like = &g_array_index(columns, contender, i),
                        *subject = lineup_find(each, like);
        if (subject)
            table_take_speedup(grid, word_speedup(subject), subject->speedup);
        else
            table_add(grid, lineup_omission(results, each, like) ? "left out" : "");
    }
}

/* The interval takes a row for each end, which keeps the columns narrow. */
static void add_means(table *grid, const GArray *columns, scenario *const *scenarios,
                      size_t count) {
    estimate means[MAX_CONTENDERS];
    bool has_interval = false;
    table_add_total(grid, "geometric mean");
    for (guint i = 0; i < columns->len; i++) {
        means[i] = lineup_mean_speedup(scenarios, count, &g_array_index(columns, contender, i));
        table_take_speedup(grid, word_factor(means[i].value), means[i]);
        has_interval |= !isnan(means[i].low);
    }
    for (int is_high = 0; has_interval && is_high <= 1; is_high++) {
        table_add_total(grid, is_high ? "95% interval, high" : "95% interval, low");
        for (guint i = 0; i < columns->len; i++)
            table_take(grid, word_factor(is_high ? means[i].high : means[i].low));
    }
}

/* By all that is not the workload and its parameters. */
static int by_setting(const void *a, const void *b) {
    return setup_order(*(setup *const *)a, *(setup *const *)b,
                       ~(AXIS_BIT(AXIS_WORKLOAD) | AXIS_BIT(AXIS_PARAMS)));
}

static void add_groups(table *grid, const GPtrArray *named, const char *binding, bool names_binding,
                       const dataset *results) {
    g_autoptr(GArray) columns = columns_in(named, binding);
    g_autoptr(GPtrArray) sorted = g_ptr_array_new();
    for (guint i = 0; i < results->scenarios->len; i++) {
        bool has_speedup = false;
        for (guint j = 0; j < columns->len; j++) {
            const contender *each =
                lineup_find(results->scenarios->pdata[i], &g_array_index(columns, contender, j));
            has_speedup |= each && each->baseline;
        }
        if (has_speedup)
            g_ptr_array_add(sorted, results->scenarios->pdata[i]);
    }
    g_ptr_array_sort(sorted, by_setting);

    scenario **scenarios = (scenario **)sorted->pdata;
    for (guint start = 0, end = 0; start < sorted->len; start = end) {
        g_autofree char *setting = setup_describe_axes(&scenarios[start]->setup, results->varying);
        if (names_binding)
            table_take_group(grid,
                             g_strconcat(binding, " binding", *setting ? ", " : "", setting, NULL));
        else if (*setting)
            table_take_group(grid, g_steal_pointer(&setting));
        for (; end < sorted->len && !by_setting(&scenarios[start], &scenarios[end]); end++)
            add_scenario(grid, columns, results, scenarios[end]);
        if (end - start > 1)
            add_means(grid, columns, scenarios + start, end - start);
    }
}

/* Of one binding or, if that is null, of each in turn. */
static table *grid_for(const comparison *self, const GPtrArray *lineup, const char *binding) {
    g_autofree char *baseline = word_baseline(self, binding);
    table *grid = binding ? table_new("Speedup of the %s binding over %s (~ is inconclusive)",
                                      binding, baseline)
                          : table_new("Speedup over %s (~ is inconclusive)", baseline);
    grid->is_grid = true;
    table_add_column(grid, "workload", false);
    g_autoptr(GPtrArray) named = g_ptr_array_new(), bindings = lineup_bindings(lineup);
    const char *last = NULL;
    for (guint i = 0; i < lineup->len; i++) {
        contender *like = lineup->pdata[i];
        if (like->name == last || (binding && like->setup.of[AXIS_BINDING] != binding))
            continue;
        g_autofree char *name = word_name(like);
        last = like->name;
        g_ptr_array_add(named, like);
        table_add_column(grid, name, true);
    }
    for (guint i = 0; i < bindings->len; i++)
        if (!binding || binding == bindings->pdata[i])
            add_groups(grid, named, bindings->pdata[i], !binding && bindings->len > 1,
                       self->results);
    return grid;
}

static bool has_grid(const comparison *self, const GPtrArray *lineup) {
    return self->count > 0 && lineup->len <= MAX_CONTENDERS;
}

void summary_print_overview(const comparison *self, table_style style, FILE *out) {
    g_autoptr(GPtrArray) lineup = lineup_of(self->results), bindings = lineup_bindings(lineup);
    for (guint i = 0; has_grid(self, lineup) && i < bindings->len; i++)
        table_finish(grid_for(self, lineup, bindings->pdata[i]), style, out);
}

void summary_print_latex(const comparison *self, FILE *out) {
    g_autoptr(GPtrArray) lineup = lineup_of(self->results);
    if (has_grid(self, lineup))
        table_finish(grid_for(self, lineup, NULL), STYLE_LATEX, out);
    else
        summary_print_ranking(self, STYLE_LATEX, out);
}
