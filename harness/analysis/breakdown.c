#include "harness/analysis/breakdown.h"

#include "harness/analysis/lineup.h"
#include "harness/analysis/pool_name.h"

#define AXES_BEYOND_POOL (AXIS_BIT(AXIS_COUNTING) | AXIS_BIT(AXIS_ALLOCATOR))

const char *part_value(const contender *self, part which) {
    if (which != PART_POOL)
        return setup_text(&self->setup, which == PART_COUNTING ? AXIS_COUNTING : AXIS_ALLOCATOR);
    g_auto(pool_name) name = pool_name_split(self->name);
    json_object_del(name.settings, axes[AXIS_COUNTING].name);
    g_autofree char *pool = pool_name_without(&name, axes[AXIS_ALLOCATOR].name);
    return g_intern_string(pool);
}

bool differ_beyond_pool(const contender *a, const contender *b) {
    return setup_differences(&a->setup, &b->setup) & AXES_BEYOND_POOL;
}

static unsigned parts_that_differ(const contender *a, const contender *b) {
    unsigned parts = 0;
    for (part each = 0; each < PART_COUNT; each++)
        parts |= g_str_equal(part_value(a, each), part_value(b, each)) ? 0 : PART_BIT(each);
    return parts;
}

/* It is a pool that took turns with the baseline, and differs in nothing but the three parts. */
static bool can_be_step(const contender *self, const contender *baseline) {
    axis_set free_to_differ = AXES_BEYOND_POOL | AXIS_BIT(AXIS_IMPL) | AXES_OF_BUILD;
    return self->baseline == baseline && self->pairs && !self->is_floor && !self->is_recorded &&
           !(setup_differences(&self->setup, &baseline->setup) & ~free_to_differ);
}

/* The configuration that changes the most parts; of several, the fastest. Null if there is none. */
static const contender *choose_end(const contender *baseline) {
    const GPtrArray *all = baseline->scenario->contenders;
    const contender *end = NULL;
    int most = 0;
    for (guint i = 0; i < all->len; i++) {
        const contender *each = all->pdata[i];
        if (!can_be_step(each, baseline) || !differ_beyond_pool(each, baseline))
            continue;
        int changes = __builtin_popcount(parts_that_differ(each, baseline));
        if (!end || changes > most ||
            (changes == most && each->speedup.value > end->speedup.value)) {
            end = each;
            most = changes;
        }
    }
    return end;
}

/* The smallest step towards `end`; of several, that which changes the earliest part. */
static breakdown_step choose_step(const comparison *self, const contender *from,
                                  const contender *end) {
    const GPtrArray *all = from->scenario->contenders;
    breakdown_step best = {end, .changed = parts_that_differ(from, end)};
    for (guint i = 0; i < all->len; i++) {
        const contender *each = all->pdata[i];
        unsigned changed = can_be_step(each, end->baseline) ? parts_that_differ(from, each) : 0;
        if (!changed || changed & parts_that_differ(each, end))
            continue;
        int more = __builtin_popcount(changed) - __builtin_popcount(best.changed);
        if (more < 0 || (more == 0 && changed < best.changed))
            best = (breakdown_step){each, .changed = changed};
    }
    best.speedup = speedup_over(self, best.to, from, NULL);
    return best;
}

static void add_breakdown(const comparison *self, const contender *baseline, GArray *all) {
    const contender *end = choose_end(baseline);
    if (!end)
        return;
    breakdown added = {{{baseline, PART_BIT(PART_COUNT) - 1, {NAN, NAN, NAN}}}, 1};
    for (const contender *at = baseline; at != end; at = breakdown_end(&added))
        added.steps[added.count++] = choose_step(self, at, end);
    g_array_append_val(all, added);
}

static int inline_first(const void *first, const void *second) {
    return lineup_inline_first(breakdown_end(first), breakdown_end(second));
}

GArray *breakdowns_of(const comparison *self) {
    GArray *all = g_array_new(FALSE, FALSE, sizeof(breakdown));
    for (guint i = 0; i < self->results->contenders->len; i++) {
        const contender *each = self->results->contenders->pdata[i];
        if (each->baseline == each)
            add_breakdown(self, each, all);
    }
    g_array_sort(all, inline_first);
    return all;
}
