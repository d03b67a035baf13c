#include "harness/analysis/gate.h"

#include <math.h>

static const scenario *scenario_at(const dataset *results, guint index) {
    return index < results->scenarios->len ? results->scenarios->pdata[index] : NULL;
}

static const contender *contender_at(const scenario *self, guint index) {
    return self && index < self->contenders->len ? self->contenders->pdata[index] : NULL;
}

static void add_change(gate *self, const contender *before, const contender *after) {
    change added = {before,
                    after,
                    log(cost_of(after)) - log(cost_of(before)),
                    NAN,
                    {NAN, NAN, NAN},
                    VERDICT_INCONCLUSIVE,
                    "",
                    false};
    added.reason = !before            ? "only in the new run"
                   : !after           ? "only in the old run"
                   : !after->typical  ? "failed in the new run"
                   : !before->typical ? "failed in the old run"
                                      : "";
    self->matched += !isnan(added.measured);
    g_array_append_val(self->changes, added);
}

/* Either scenario may be null. */
static void match_contenders(gate *self, const scenario *before, const scenario *after) {
    for (guint i = 0, j = 0;;) {
        const contender *old = contender_at(before, i), *new = contender_at(after, j);
        if (!old && !new)
            return;
        int order = !old ? 1 : !new ? -1 : contender_order(old, new);
        add_change(self, order <= 0 ? old : NULL, order >= 0 ? new : NULL);
        i += order <= 0;
        j += order >= 0;
    }
}

static bool on_several_hosts(const dataset *results, guint index) {
    const scenario *self = scenario_at(results, index), *next = scenario_at(results, index + 1);
    const scenario *previous = index ? scenario_at(results, index - 1) : NULL;
    return (next && scenario_order(self, next) == 0) ||
           (previous && scenario_order(self, previous) == 0);
}

/* CI machines change their names, so hosts must match only where a side has several. */
static void match_scenarios(gate *self, GArray *scenario_ends) {
    for (guint i = 0, j = 0;;) {
        const scenario *old = scenario_at(self->before, i), *new = scenario_at(self->after, j);
        if (!old && !new)
            return;
        int order = !old ? 1 : !new ? -1 : scenario_order(old, new);
        if (order == 0 && (on_several_hosts(self->before, i) || on_several_hosts(self->after, j)))
            order = name_order(old->host, new->host);
        self->hosts_differ |= order == 0 && name_order(old->host, new->host) != 0;
        match_contenders(self, order <= 0 ? old : NULL, order >= 0 ? new : NULL);
        g_array_append_val(scenario_ends, self->changes->len);
        i += order <= 0;
        j += order >= 0;
    }
}

gate *gate_new(const dataset *before, const dataset *after, double limit_percent) {
    gate *self = g_new(gate, 1);
    *self =
        (gate){before, after, limit_percent, .changes = g_array_new(FALSE, FALSE, sizeof(change))};
    g_autoptr(GArray) scenario_ends = g_array_new(FALSE, FALSE, sizeof(guint));
    match_scenarios(self, scenario_ends);
    gate_judge(self, scenario_ends);
    return self;
}

void gate_free(gate *self) {
    g_array_unref(self->changes);
    g_free(self);
}

bool gate_failed(const gate *self) {
    bool failed = self->regressions > 0;
    for (guint i = 0; i < self->changes->len; i++) {
        const contender *after = g_array_index(self->changes, change, i).after;
        failed |= after && after->failures > 0;
    }
    return failed && !isnan(self->limit_percent);
}
