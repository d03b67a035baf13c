#include "harness/analysis/filter.h"

#include "harness/analysis/pool_name.h"
#include "harness/support/message.h"
#include "harness/support/values.h"

static const char *value_of(const contender *self, axis which) {
    return which == AXIS_IMPL ? self->name : setup_text(&self->setup, which);
}

static bool matches_whole(const char *wanted, const char *value) {
    g_autofree char *pattern = g_ascii_strdown(wanted, -1), *folded = g_ascii_strdown(value, -1);
    return g_pattern_match_simple(pattern, folded);
}

/* "dedup" or "old" for "dedup:look-back=1@old". */
static bool matches_part(const char *wanted, const char *value) {
    g_auto(pool_name) name = pool_name_split(value);
    return matches_whole(wanted, name.pool) || matches_whole(wanted, name.build);
}

/* Adds the known values that `wanted` names in full or, if there are none, in part. */
static bool add_matches(GPtrArray *kept, const GPtrArray *known, const char *wanted) {
    guint before = kept->len;
    for (int in_part = 0; in_part <= 1 && kept->len == before; in_part++)
        for (guint i = 0; i < known->len; i++)
            if ((in_part ? matches_part : matches_whole)(wanted, known->pdata[i]))
                g_ptr_array_add(kept, known->pdata[i]);
    return kept->len > before;
}

/* Null stands for every value. `also` may be null, or unknown. */
static GPtrArray *values_kept(dataset *const *sets, axis which, GStrv lists, const char *also) {
    if (!lists)
        return NULL;
    g_autoptr(GPtrArray) known = g_ptr_array_new_null_terminated(0, NULL, TRUE);
    for (; *sets; sets++)
        for (guint i = 0; i < (*sets)->contenders->len; i++)
            add_once(known, value_of((*sets)->contenders->pdata[i], which));
    g_autofree char *option = g_strconcat("--", axes[which].name, NULL);
    g_autofree char *list = g_strjoinv(",", lists);
    g_auto(GStrv) items = list_split(list, ",", option);
    GPtrArray *kept = g_ptr_array_new();
    for (char **item = items; *item; item++)
        if (!add_matches(kept, known, g_ascii_strcasecmp(*item, "all") ? *item : "*"))
            refuse("%s: %s", option,
                   describe_unknown(which == AXIS_IMPL ? "pool" : axes[which].name, *item,
                                    (const char *const *)known->pdata));
    if (also)
        add_matches(kept, known, also);
    return kept;
}

static bool allows(GPtrArray *kept, const char *value) {
    return !kept || !value || g_ptr_array_find(kept, value, NULL);
}

typedef struct {
    GPtrArray *impls, *workloads, *bindings;
} selection;

static bool selects(const selection *self, const setup *where, const char *name) {
    return allows(self->workloads, where->of[AXIS_WORKLOAD]) && allows(self->impls, name) &&
           allows(self->bindings, where->of[AXIS_BINDING]);
}

static bool selects_contender(const contender *each, const void *data) {
    const selection *self = data;
    return each->is_recorded ? allows(self->workloads, each->setup.of[AXIS_WORKLOAD])
                             : selects(self, &each->setup, each->name);
}

void dataset_keep(dataset *self, dataset *other, const dataset_filter *filter,
                  const char *baseline) {
    if (!filter->impl && !filter->workload && !filter->binding)
        return;
    dataset *const sets[] = {self, other, NULL};
    g_auto(GStrv) sides = g_strsplit(baseline ?: "", "/", 2);
    g_autoptr(GPtrArray) impls = values_kept(sets, AXIS_IMPL, filter->impl, sides[0]),
                         workloads = values_kept(sets, AXIS_WORKLOAD, filter->workload, NULL),
                         bindings = values_kept(sets, AXIS_BINDING, filter->binding,
                                                sides[0] ? sides[1] : NULL);
    const selection chosen = {impls, workloads, bindings};
    for (dataset *const *each = sets; *each; each++) {
        GArray *omissions = (*each)->omissions;
        for (guint i = omissions->len; i-- > 0;) {
            const setup *where = &g_array_index(omissions, omission, i).where;
            if (!selects(&chosen, where, where->of[AXIS_IMPL]))
                g_array_remove_index(omissions, i);
        }
        dataset_keep_if(*each, selects_contender, &chosen);
    }
    if (self->scenarios->len == 0)
        refuse("no result has that pool, workload and binding together");
}
