#include "harness/run/stopping.h"

#include "harness/analysis/comparison.h"

#include <math.h>

/* Rounds of a pool that is this many times slower are dear, and its last digits interest nobody. */
#define FAR_APART 100

/* A scenario with nothing to compare uses its time, since it may be compared with another run. */
static bool is_unsure(const scenario *self, double precision) {
    bool any_timed = false, any_compared = false;
    for (guint i = 0; i < self->contenders->len; i++) {
        const contender *each = self->contenders->pdata[i];
        any_timed |= each->samples->len > 0;
        if (!each->pairs || each->baseline == each)
            continue;
        if (fabs(log(each->speedup.value)) < log(FAR_APART) &&
            !(100 * log(each->speedup.high / each->speedup.low) / 2 <= precision))
            return true;
        any_compared = true;
    }
    return any_timed && !any_compared;
}

static GHashTable *unsure_scenarios(dataset *results, double precision) {
    compare_with_baseline(results, NULL, METRIC_COST);
    GHashTable *unsure = g_hash_table_new(setup_hash, setup_equal);
    for (guint i = 0; i < results->scenarios->len; i++)
        if (is_unsure(results->scenarios->pdata[i], precision))
            g_hash_table_add(unsure, results->scenarios->pdata[i]);
    return unsure;
}

/* An interval first gets narrow enough partly by luck, and is then wrong more often than it says.
 * So a third as many rounds again must follow. */
bool is_enough(effort *self, const plan *plan, const planned_scenario *where, dataset *results,
               GHashTable **unsure) {
    if (self->rounds >= plan->max_rounds || !plan->precision)
        return self->rounds >= plan->max_rounds;
    bool may_stop = self->rounds >= plan->min_rounds;
    if (may_stop && self->seconds >= plan_time_limit(plan, where))
        return true;
    if (!self->rounds || self->rounds % (1 + self->rounds / 64)) /* looking sorts every round */
        return false;
    *unsure = *unsure ?: unsure_scenarios(results, plan->precision);
    if (g_hash_table_contains(*unsure, &where->setup))
        return false;
    self->first_narrow_round = self->first_narrow_round ?: self->rounds;
    return may_stop && 3 * self->rounds >= 4 * self->first_narrow_round;
}
