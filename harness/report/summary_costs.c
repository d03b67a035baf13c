#include "harness/analysis/pool_name.h"
#include "harness/report/summary.h"
#include "harness/report/wording.h"

#include <math.h>

static void add_contender(table *costs, const char *title, const contender *subject) {
    bool wanted = false;
    for (metric each = 0; each < metric_count; each++)
        wanted |= metrics[each].table == title && !(metrics[each].flags & METRIC_ASIDE) &&
                  !isnan(median_of(subject, each));
    if (!wanted)
        return;
    table_take(costs, word_name(subject));
    table_add(costs, subject->setup.of[AXIS_BINDING]);
    for (metric each = 0; each < metric_count; each++)
        if (metrics[each].table == title)
            table_take_number(costs, word_in_unit(median_of(subject, each), metrics[each].unit),
                              median_of(subject, each));
}

static void print_costs(const dataset *results, const char *title, table_style style, FILE *out) {
    g_autoptr(table) costs = table_new("%s", title);
    table_add_column(costs, "pool", false);
    table_add_column(costs, "binding", false);
    for (metric each = 0; each < metric_count; each++)
        if (metrics[each].table == title)
            table_add_column(costs, metrics[each].heading, true);
    for (guint i = 0; i < results->scenarios->len; i++) {
        const scenario *each = results->scenarios->pdata[i];
        table_take_group(costs, setup_describe(&each->setup, results->varying));
        for (guint j = 0; j < each->contenders->len; j++)
            add_contender(costs, title, each->contenders->pdata[j]);
    }
    table_print(costs, style, out);
}

static void print_counters(const dataset *results, table_style style, FILE *out) {
    json_auto_t *names = json_object();
    for (guint i = 0; i < results->contenders->len; i++)
        json_object_update(names, ((contender *)results->contenders->pdata[i])->counters);
    table *counters = table_new("The workload's own counters");
    table_add_column(counters, "pool", false);
    table_add_column(counters, "binding", false);
    const char *name;
    json_t *value;
    json_object_foreach (names, name, value) {
        table_add_column(counters, name, true);
    }
    const scenario *previous = NULL;
    for (guint i = 0; i < results->contenders->len; i++) {
        const contender *each = results->contenders->pdata[i];
        if (!each->counters)
            continue;
        if (each->scenario != previous)
            table_take_group(counters, setup_describe(&each->scenario->setup, results->varying));
        previous = each->scenario;
        table_take(counters, word_name(each));
        table_add(counters, each->setup.of[AXIS_BINDING]);
        json_object_foreach (names, name, value) {
            table_take(counters,
                       word_number(value_as_number(json_object_get(each->counters, name))));
        }
    }
    table_finish(counters, style, out);
}

void summary_print_costs(const comparison *self, table_style style, FILE *out) {
    print_counters(self->results, style, out);
    g_autoptr(GHashTable) printed = g_hash_table_new(NULL, NULL);
    for (metric each = metric_count; each-- > 0;)
        if (metrics[each].table && g_hash_table_add(printed, (char *)metrics[each].table))
            print_costs(self->results, metrics[each].table, style, out);
}
