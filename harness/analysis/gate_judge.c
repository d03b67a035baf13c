#include "harness/analysis/gate.h"

#include <math.h>
#include <string.h>

/* One account of what the machine did. Without a contender it is a plain figure. */
typedef struct {
    double drift;
    const change *contender;
} witness;

/* The machine's drift is taken to lie between these two, which are often the same. */
typedef struct {
    witness least, most;
    bool from_one_pool;
} witnesses;

/* Bindings and settings of one pool share their code, so they cannot vouch for each other. */
static bool same_pool(const change *a, const change *b) {
    const char *first = a->after->impl, *second = b->after->impl;
    size_t length = strcspn(first, ":");
    return length == strcspn(second, ":") && strncmp(first, second, length) == 0;
}

static int least_change_first(const void *first, const void *second) {
    double a = (*(change *const *)first)->measured, b = (*(change *const *)second)->measured;
    return (a > b) - (a < b);
}

static GPtrArray *sorted_matches(const GArray *changes, guint start, guint end) {
    GPtrArray *matches = g_ptr_array_new();
    for (guint i = start; i < end; i++)
        if (!isnan(g_array_index(changes, change, i).measured))
            g_ptr_array_add(matches, &g_array_index(changes, change, i));
    g_ptr_array_sort(matches, least_change_first);
    return matches;
}

/* The middle ones among the other pools. False if there is no other pool. */
static bool find_witnesses(const GPtrArray *sorted, const change *subject, witnesses *found) {
    g_autoptr(GPtrArray) others = g_ptr_array_sized_new(sorted->len);
    bool several_pools = false;
    for (guint i = 0; i < sorted->len; i++)
        if (!same_pool(subject, sorted->pdata[i])) {
            g_ptr_array_add(others, sorted->pdata[i]);
            several_pools |= !same_pool(others->pdata[0], sorted->pdata[i]);
        }
    *found = (witnesses){0};
    if (others->len == 0)
        return false;
    const change *least = others->pdata[(others->len - 1) / 2],
                 *most = others->pdata[others->len / 2];
    *found = (witnesses){{least->measured, least}, {most->measured, most}, !several_pools};
    return true;
}

/* For a pool alone in its scenario. The answer is kept, since finding it reads the whole run. */
static witnesses run_witnesses(const GPtrArray *whole_run, const change *subject,
                               GHashTable *known) {
    witnesses *found = g_hash_table_lookup(known, subject->after->impl);
    if (!found) {
        found = g_new(witnesses, 1);
        find_witnesses(whole_run, subject, found);
        found->least.contender = found->most.contender = NULL;
        g_hash_table_insert(known, (char *)subject->after->impl, found);
    }
    return *found;
}

static GArray *log_costs(const contender *self, double offset) {
    GArray *costs = g_array_sized_new(FALSE, FALSE, sizeof(double), self->samples->len);
    for (guint i = 0; i < self->samples->len; i++) {
        double cost = log(sample_figure(self->samples->pdata[i], FIGURE_COST)) - offset;
        g_array_append_val(costs, cost);
    }
    return costs;
}

/* Takes both arrays. */
static estimate shift_between(GArray *before, GArray *after, size_t comparisons) {
    estimate shift = estimate_shift((double *)before->data, before->len, (double *)after->data,
                                    after->len, comparisons);
    g_array_unref(before);
    g_array_unref(after);
    return shift;
}

static estimate growth_beside(const change *self, witness chosen, size_t comparisons) {
    if (chosen.contender) {
        estimate growth =
            shift_between(paired_log_ratios(self->before, chosen.contender->before),
                          paired_log_ratios(self->after, chosen.contender->after), comparisons);
        if (!isnan(growth.low)) /* else the witness missed too many of these rounds */
            return growth;
    }
    return shift_between(log_costs(self->before, 0), log_costs(self->after, chosen.drift),
                         comparisons);
}

static void judge(gate *self, change *subject, witnesses range) {
    double above = subject->measured - range.most.drift;
    double below = range.least.drift - subject->measured;
    witness nearest = above >= below ? range.most : range.least;
    /* Two pools cannot outvote each other: the one that moved less is taken to show the drift. */
    bool is_witness = range.from_one_pool && fabs(subject->measured) < fabs(nearest.drift);
    if (is_witness)
        nearest = (witness){subject->measured, NULL};
    subject->growth = growth_beside(subject, nearest, self->matched);
    subject->drift = nearest.drift;
    self->judged += !isnan(subject->growth.low);

    if (is_floor(subject->after->impl))
        subject->reason = "the floor, not a pool";
    else if (isnan(subject->growth.low))
        subject->reason = "too few rounds";
    else if (is_witness)
        subject->reason = "the steadier of two pools, taken as the drift";
    else if (subject->growth.low <= 0 && subject->growth.high >= 0)
        subject->reason = "the interval includes no change";
    else if (subject->growth.low > 0 ? above <= 0 : below <= 0)
        subject->reason = "drift may explain it";
    else
        subject->verdict = subject->growth.low > 0 ? VERDICT_SLOWER : VERDICT_FASTER;

    subject->regressed = subject->verdict == VERDICT_SLOWER &&
                         100 * expm1(subject->growth.value) > self->limit_percent;
    self->regressions += subject->regressed;
}

static void describe_run(gate *self, const GPtrArray *whole_run) {
    if (whole_run->len == 0)
        return;
    const change *middle = whole_run->pdata[(whole_run->len - 1) / 2];
    witnesses unused;
    self->overall = middle->measured;
    self->single_pool = !find_witnesses(whole_run, middle, &unused);
}

void gate_judge(gate *self, const GArray *scenario_ends) {
    g_autoptr(GPtrArray) whole_run = sorted_matches(self->changes, 0, self->changes->len);
    g_autoptr(GHashTable) known = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    describe_run(self, whole_run);
    for (guint i = 0, start = 0; i < scenario_ends->len; i++) {
        guint end = g_array_index(scenario_ends, guint, i);
        g_autoptr(GPtrArray) matches = sorted_matches(self->changes, start, end);
        for (guint j = 0; j < matches->len; j++) {
            witnesses range;
            if (!find_witnesses(matches, matches->pdata[j], &range))
                range = run_witnesses(whole_run, matches->pdata[j], known);
            judge(self, matches->pdata[j], range);
        }
        start = end;
    }
}
