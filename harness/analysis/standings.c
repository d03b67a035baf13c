#include "harness/analysis/standings.h"

#include "harness/analysis/breakdown.h"
#include "harness/analysis/lineup.h"

/* Those that use a pool or, if none does, all. */
static GPtrArray *counted_scenarios(const dataset *results) {
    GPtrArray *counted = g_ptr_array_new();
    for (guint i = 0; i < results->scenarios->len; i++)
        if (scenario_uses_pool(results->scenarios->pdata[i]))
            g_ptr_array_add(counted, results->scenarios->pdata[i]);
    if (counted->len == 0)
        g_ptr_array_extend(counted, results->scenarios, NULL, NULL);
    return counted;
}

static bool is_pool(const contender *self) {
    return !self->is_floor && !self->is_recorded;
}

static standing standing_of(const comparison *self, const GPtrArray *scenarios,
                            const contender *like) {
    mean_ratio mean = NO_RATIOS;
    double log_costs = 0;
    guint timed = 0;
    for (guint i = 0; i < scenarios->len; i++) {
        const contender *each = lineup_find(scenarios->pdata[i], like);
        if (isnan(median_of(each, self->metric)))
            continue;
        mean_ratio_add(&mean, each->speedup);
        log_costs += log(median_of(each, self->metric));
        timed++;
    }
    return (standing){like, mean, exp(log_costs / timed), timed};
}

static mean_ratio head_to_head(const comparison *self, const GPtrArray *scenarios,
                               const standing *first, const standing *second) {
    mean_ratio mean = NO_RATIOS;
    for (guint i = 0; i < scenarios->len; i++) {
        const contender *a = lineup_find(scenarios->pdata[i], first->like),
                        *b = lineup_find(scenarios->pdata[i], second->like);
        if (a && b)
            mean_ratio_add(&mean, speedup_over(self, a, b, NULL));
    }
    return mean;
}

/* A mean over a few scenarios says little about the whole. */
static bool covers_most(const standing *self, guint scenarios) {
    return 2 * self->timed > scenarios;
}

static int fastest_first(const void *first, const void *second, void *scenarios) {
    const standing *a = first, *b = second;
    double lead = a->speedup.ratio.value - b->speedup.ratio.value;
    lead = isnan(lead) ? b->cost - a->cost : lead;
    int order = a->like->is_floor - b->like->is_floor;
    order = order ?: covers_most(b, *(guint *)scenarios) - covers_most(a, *(guint *)scenarios);
    order = order ?: !a->speedup.scenarios - !b->speedup.scenarios;
    return order ?: (lead < 0) - (lead > 0);
}

/* The pools that were timed in over half as many scenarios as the one with the most. */
static GPtrArray *candidates_of(const GArray *standings) {
    standing *all = (standing *)standings->data;
    guint most = 0;
    for (guint i = 0; i < standings->len; i++)
        most = MAX(most, is_pool(all[i].like) ? all[i].timed : 0);
    GPtrArray *candidates = g_ptr_array_new();
    for (guint i = 0; i < standings->len; i++)
        if (is_pool(all[i].like) && covers_most(&all[i], most))
            g_ptr_array_add(candidates, &all[i]);
    return candidates;
}

static bool is_shown(mean_ratio lead) {
    return verdict_on(lead.ratio, 0) == VERDICT_FASTER;
}

static void consider_rival(binding_standings *group, const standing *rival, mean_ratio lead) {
    bool is_closer = is_shown(lead) == is_shown(group->lead)
                         ? lead.ratio.value < group->lead.ratio.value
                         : !is_shown(lead);
    if (lead.scenarios && (!group->next || is_closer)) {
        group->next = rival;
        group->lead = lead;
    }
}

/* Means over different scenarios cannot be ranked, so pools meet on the scenarios they share. */
static void choose_leader(const comparison *self, const GPtrArray *scenarios,
                          binding_standings *group) {
    g_autoptr(GPtrArray) candidates = candidates_of(group->standings);
    for (guint i = 0; i < candidates->len; i++)
        if (!group->leader ||
            head_to_head(self, scenarios, candidates->pdata[i], group->leader).ratio.value > 1)
            group->leader = candidates->pdata[i];
    for (guint i = 0; group->leader && i < group->standings->len; i++) {
        const standing *rival = &g_array_index(group->standings, standing, i);
        if (rival != group->leader && is_pool(rival->like) &&
            (candidates->len == 1 || g_ptr_array_find(candidates, rival, NULL)))
            consider_rival(group, rival, head_to_head(self, scenarios, group->leader, rival));
    }
}

int loss_order(const void *a, const void *b) {
    double excess = ((const loss *)a)->lead.value - ((const loss *)b)->lead.value;
    return (excess < 0) - (excess > 0);
}

/* A pool does not lose to a whole configuration that a suite shows in only a few scenarios. */
static bool is_aside(const binding_standings *group, const contender *rival,
                     const contender *leader) {
    for (guint i = 0; differ_beyond_pool(rival, leader) && i < group->standings->len; i++) {
        const standing *each = &g_array_index(group->standings, standing, i);
        if (each->like->name == rival->name)
            return !covers_most(each, group->scenarios);
    }
    return false;
}

static void find_losses(const comparison *self, binding_standings *group) {
    for (guint i = 0; group->leader && i < self->results->scenarios->len; i++) {
        const scenario *each = self->results->scenarios->pdata[i];
        loss worst = {.leader = lineup_find(each, group->leader->like)};
        for (guint j = 0; worst.leader && j < each->contenders->len; j++) {
            const contender *rival = each->contenders->pdata[j];
            if (!is_pool(rival) || rival->setup.of[AXIS_BINDING] != group->binding ||
                is_aside(group, rival, worst.leader))
                continue;
            estimate lead = speedup_over(self, rival, worst.leader, NULL);
            if (verdict_on(lead, 0) == VERDICT_FASTER && lead.value > worst.lead.value)
                worst = (loss){worst.leader, rival, lead};
        }
        if (worst.rival)
            g_array_append_val(group->losses, worst);
    }
    g_array_sort(group->losses, loss_order);
}

static binding_standings standings_in(const comparison *self, const GPtrArray *scenarios,
                                      const GPtrArray *lineup, const char *binding) {
    binding_standings group = {binding, .standings = g_array_new(FALSE, FALSE, sizeof(standing)),
                               .losses = g_array_new(FALSE, FALSE, sizeof(loss))};
    for (guint i = 0; i < lineup->len; i++) {
        const contender *like = lineup->pdata[i];
        if (like->setup.of[AXIS_BINDING] != binding)
            continue;
        standing added = standing_of(self, scenarios, like);
        group.scenarios = MAX(group.scenarios, added.timed);
        if (added.timed)
            g_array_append_val(group.standings, added);
    }
    g_array_sort_with_data(group.standings, fastest_first, &group.scenarios);
    choose_leader(self, scenarios, &group);
    find_losses(self, &group);
    return group;
}

static void clear_group(void *group) {
    g_array_unref(((binding_standings *)group)->standings);
    g_array_unref(((binding_standings *)group)->losses);
}

GArray *standings_of(const comparison *self) {
    g_autoptr(GPtrArray) scenarios = counted_scenarios(self->results),
                         lineup = lineup_of(self->results), bindings = lineup_bindings(lineup);
    GArray *all = g_array_new(FALSE, FALSE, sizeof(binding_standings));
    g_array_set_clear_func(all, clear_group);
    for (guint i = 0; i < bindings->len; i++) {
        binding_standings group = standings_in(self, scenarios, lineup, bindings->pdata[i]);
        g_array_append_val(all, group);
    }
    return all;
}

const standing *standings_find(const GArray *all, const contender *like) {
    for (guint i = 0; i < all->len; i++) {
        const binding_standings *group = &g_array_index(all, binding_standings, i);
        for (guint j = 0; j < group->standings->len; j++) {
            const standing *each = &g_array_index(group->standings, standing, j);
            if (each->like->name == like->name && group->binding == like->setup.of[AXIS_BINDING])
                return each;
        }
    }
    return NULL;
}

bool standings_have_winner(const binding_standings *self) {
    return self->next && is_shown(self->lead);
}
