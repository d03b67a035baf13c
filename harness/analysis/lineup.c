#include "harness/analysis/lineup.h"

#include "harness/model/workloads.h"

#include <math.h>

static int order_pointers(const void *a, const void *b) {
    return contender_order(*(contender *const *)a, *(contender *const *)b);
}

static int order_keys(const void *a, const void *b) {
    return contender_order(a, b);
}

static gboolean add_key(void *key, void *value G_GNUC_UNUSED, void *lineup) {
    g_ptr_array_add(lineup, key);
    return FALSE;
}

GPtrArray *lineup_of(const dataset *results) {
    g_autoptr(GTree) seen = g_tree_new(order_keys);
    for (guint i = 0; i < results->contenders->len; i++)
        g_tree_insert(seen, results->contenders->pdata[i], NULL);
    GPtrArray *lineup = g_ptr_array_new();
    g_tree_foreach(seen, add_key, lineup);
    return lineup;
}

GPtrArray *lineup_bindings(const GPtrArray *lineup) {
    GPtrArray *bindings = g_ptr_array_new();
    for (guint i = 0; i < lineup->len; i++) {
        const setup *each = lineup->pdata[i];
        if (!g_ptr_array_find(bindings, each->of[AXIS_BINDING], NULL))
            g_ptr_array_insert(bindings,
                               setup_keyword(each, AXIS_BINDING) == BINDING_INLINE ? 0 : -1,
                               (char *)each->of[AXIS_BINDING]);
    }
    return bindings;
}

const contender *lineup_find(const scenario *self, const contender *like) {
    const contender **found =
        bsearch(&like, self->contenders->pdata, self->contenders->len, sizeof like, order_pointers);
    return found ? *found : NULL;
}

const omission *lineup_omission(const dataset *results, const scenario *self,
                                const contender *like) {
    setup missing = setup_with(self->setup, &like->setup, axes_with(AXIS_OF_CONTENDER));
    for (guint i = 0; i < results->omissions->len; i++)
        if (setup_matches(&missing, &g_array_index(results->omissions, omission, i).where))
            return &g_array_index(results->omissions, omission, i);
    return NULL;
}

bool scenario_uses_pool(const scenario *self) {
    const workload *known = binding_find(&poolbench_binding, self->setup.of[AXIS_WORKLOAD]);
    return !known || !(known->traits & WORKLOAD_USES_NO_POOL);
}

estimate lineup_mean_speedup(scenario *const *scenarios, size_t count, const contender *like) {
    mean_ratio mean = NO_RATIOS;
    for (size_t i = 0; i < count; i++) {
        if (!scenario_uses_pool(scenarios[i]))
            continue;
        const contender *subject = lineup_find(scenarios[i], like);
        if (!subject || isnan(subject->speedup.value))
            return NO_RATIOS.ratio;
        mean_ratio_add(&mean, subject->speedup);
    }
    return mean.ratio;
}

int lineup_inline_first(const contender *a, const contender *b) {
    return setup_order(&a->scenario->setup, &b->scenario->setup, ~0U)
               ?: setup_keyword(&a->setup, AXIS_BINDING) - setup_keyword(&b->setup, AXIS_BINDING);
}
