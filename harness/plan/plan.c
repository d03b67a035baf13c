#include "harness/plan/plan.h"

#include "harness/model/request.h"
#include "harness/plan/placement.h"
#include "harness/support/message.h"
#include "harness/support/values.h"

static void scenario_free(void *data) {
    planned_scenario *self = data;
    json_decref(self->params);
    g_array_unref(self->contenders);
    g_free(self);
}

/* Why the workload cannot be run in this setup, or null. */
static const char *setup_skip_reason(const workload *workload, const setup *self) {
    if (workload->traits & WORKLOAD_SHARES_OBJECTS &&
        setup_keyword(self, AXIS_COUNTING) == ARPOOL_PLAIN)
        return "objects cross threads, so their counts cannot be plain; use atomic or biased";
    if (workload->traits & WORKLOAD_IN_PAIRS && (int)setup_number(self, AXIS_THREADS) % 2)
        return "it needs an even number of threads";
    if (workload->traits & WORKLOAD_ONLY_MALLOCS && setup_uses_nursery(self))
        return "it calls malloc itself, so nothing would come from the nursery";
    if (setup_uses_nursery(self) && !g_str_equal(setup_text(self, AXIS_DEBUG), "off"))
        return "the debug modes turn the nursery off";
    return NULL;
}

static const char *measure_skip_reason(const planned_scenario *where, const setup *self) {
    if (where->measure & MEASURE_INSTRUCTIONS &&
        where->workload->traits & WORKLOAD_SHARES_OBJECTS && setup_number(self, AXIS_THREADS) > 1)
        return "its threads race, so no count of its instructions would repeat";
    if (where->measure & MEASURE_MEMORY && where->workload->traits & WORKLOAD_NEEDS_STACKS)
        return "a pool reports the storage of one stack only";
    return NULL;
}

/* For the pools that are more than a stack of entries. */
static const char *design_skip_reason(const planned_scenario *where, const planned_contender *who) {
    unsigned traits = scenario_traits(where);
    int counting = setup_keyword(&who->setup, AXIS_COUNTING);
    if (who->pool->releases_later && traits & WORKLOAD_NEEDS_PROMPT_POP)
        return "it releases later, and this workload needs each pop to finish its releases";
    if (who->pool->uses_helper_threads && !(traits & WORKLOAD_ALLOWS_HELPERS))
        return "it releases on other threads, which this workload's deallocs do not allow";
    if (who->pool->uses_helper_threads && counting != ARPOOL_ATOMIC)
        return "it releases on other threads, so it needs --counting atomic";
    if (who->pool->allocates && traits & WORKLOAD_SHARES_OBJECTS)
        return "it allocates objects for one thread, and these objects cross threads";
    if (who->pool->allocates && (counting == ARPOOL_BIASED || setup_uses_nursery(&who->setup)))
        return "it allocates objects itself, so they cannot be biased or come from the nursery";
    return NULL;
}

static const char *pool_skip_reason(const planned_scenario *where, const planned_contender *who,
                                    bool allow_slow) {
    const pool_info *pool = who->pool;
    if (pool->inline_only && !json_object_get(pool->inline_workloads, where->workload->name))
        return "it has no version of this workload";
    if (where->outside && pool->build->label)
        return "a workload from a C file is compiled for this build only";
    if (pool->build->label && json_object_size(pool->inline_workloads) &&
        !json_object_get(pool->inline_workloads, where->workload->name))
        return "its build does not have this workload";
    if (setup_uses_nursery(&who->setup) && !pool->build->has_nursery)
        return "its build is older than the nursery";
    if (pool->is_floor && !pool->inline_only && scenario_traits(where) & WORKLOAD_NEEDS_POOL)
        return "it releases at once, and these objects are used after their autorelease";
    if (scenario_traits(where) & WORKLOAD_NEEDS_STACKS && !pool->has_stacks)
        return "it has no stacks for fibers";
    if (design_skip_reason(where, who))
        return design_skip_reason(where, who);
    if (pool->max_depth && where->demand.depth + 1 > pool->max_depth) /* with the outer pool */
        return "it cannot nest pools this deep";
    /* Unlike a workload, a trace has no smaller size at which a slow pool can be seen. */
    double longest =
        MAX(0.075, 10 * setup_number(&who->setup, AXIS_MIN_TIME)) + (where->trace ? 0.2 : 0);
    if (allow_slow || !pool->typical_ns || iteration_seconds(where, who) <= longest)
        return NULL;
    return "too slow: one iteration would take over 75 ms, and over 10 times --min-time";
}

static const char *binding_skip_reason(const planned_scenario *where,
                                       const planned_contender *who) {
    if (setup_keyword(&who->setup, AXIS_BINDING) == BINDING_CALL)
        return who->pool->inline_only ? "its workloads are written straight on its library" : NULL;
    if (where->outside
            ? who->pool->inline_flag != NULL
            : json_object_get(who->pool->inline_workloads, where->workload->name) != NULL)
        return NULL;
    return "it has no inline binding; give --plugin its C file";
}

static bool can_run(plan *self, const planned_scenario *where, const planned_contender *who,
                    bool allow_slow) {
    axis_set named = AXIS_BIT(AXIS_IMPL);
    setup place = setup_with(where->setup, &who->setup, named);
    omission left_out = {place, .reason = setup_skip_reason(where->workload, &who->setup)};
    if (left_out.reason && setup_skip_reason(where->workload, &where->setup) == left_out.reason &&
        !setup_known(&who->pool->fixed))
        left_out.where = where->setup;
    left_out.reason = left_out.reason ?: measure_skip_reason(where, &who->setup) ?: pool_skip_reason(where, who, allow_slow);
    if (!left_out.reason && (left_out.reason = binding_skip_reason(where, who)))
        left_out.where =
            setup_only(&who->setup, named | AXIS_BIT(AXIS_BINDING) |
                                        (where->outside ? AXIS_BIT(AXIS_WORKLOAD) : 0));
    if (left_out.reason)
        omissions_add(self->omissions, left_out);
    return !left_out.reason;
}

static void add_contender(planned_scenario *where, planned_contender added) {
    for (guint i = 0; i < where->contenders->len; i++)
        if (setup_equal(contender_at(where, i), &added))
            return;
    json_decref(placement_require(&added.setup));
    if (where->outside && setup_keyword(&added.setup, AXIS_BINDING) == BINDING_INLINE) {
        added.module = outside_inline_binding(where->outside, added.pool);
        added.has_layouts = added.pool->build->has_layouts;
    }
    g_array_append_val(where->contenders, added);
}

/* The plan's own copy of the scenario. */
static planned_scenario *intern(plan *self, const planned_scenario *added, const GPtrArray *pools) {
    axis_set fixed_by_all = pools->len ? ~0U : 0;
    for (guint i = 0; i < pools->len; i++)
        fixed_by_all &= setup_known(&((pool_info *)pools->pdata[i])->fixed);
    setup shared = setup_only(&added->setup, ~fixed_by_all);
    planned_scenario *known = g_hash_table_lookup(self->index, &shared);
    if (!known) {
        known = g_memdup2(added, sizeof *added);
        known->setup = shared;
        known->params = json_copy(added->params);
        known->contenders = g_array_new(FALSE, FALSE, sizeof(planned_contender));
        g_hash_table_add(self->index, known);
        g_ptr_array_add(self->scenarios, known);
    }
    known->measure |= added->measure;
    return known;
}

void plan_add(plan *self, const planned_scenario *added, const GPtrArray *pools,
              const GPtrArray *bindings, bool allow_slow) {
    planned_scenario *where = intern(self, added, pools);
    for (guint i = 0; i < pools->len * bindings->len; i++) {
        const pool_info *pool = pools->pdata[i / bindings->len];
        planned_contender who = {added->setup, pool, pool->path, pool->has_layouts};
        who.setup.of[AXIS_IMPL] = axis_value(AXIS_IMPL, pool->name);
        who.setup.of[AXIS_BINDING] = bindings->pdata[i % bindings->len];
        who.setup.of[AXIS_BUILD] = axis_value(AXIS_BUILD, pool->build->digest);
        who.setup.of[AXIS_PLUGIN] = axis_value(AXIS_PLUGIN, pool->plugin_digest);
        who.setup = setup_with(who.setup, &pool->fixed, setup_known(&pool->fixed));
        if (SANITIZED && *allocator_libraries[setup_keyword(&who.setup, AXIS_ALLOCATOR)])
            refuse("a sanitizer build can only use --allocator system or nursery");
        if (can_run(self, where, &who, allow_slow))
            add_contender(where, who);
    }
}

static void drop_empty_scenarios(plan *self) {
    for (guint i = self->scenarios->len; i-- > 0;)
        if (!((planned_scenario *)self->scenarios->pdata[i])->contenders->len)
            g_ptr_array_remove_index(self->scenarios, i);
}

void plan_drop_pool(plan *self, const pool_info *pool, const char *reason) {
    const char *impl = axis_value(AXIS_IMPL, pool->name);
    for (guint i = self->omissions->len; i-- > 0;) /* lesser reasons */
        if (g_array_index(self->omissions, omission, i).where.of[AXIS_IMPL] == impl)
            g_array_remove_index(self->omissions, i);
    omissions_add(self->omissions, (omission){{.of[AXIS_IMPL] = impl}, reason, .broke_rule = true});
    for (guint i = 0; i < self->scenarios->len; i++) {
        planned_scenario *where = self->scenarios->pdata[i];
        for (guint j = where->contenders->len; j-- > 0;)
            if (contender_at(where, j)->pool == pool)
                g_array_remove_index(where->contenders, j);
    }
    drop_empty_scenarios(self);
}

static void require_settings_swept(const plan *self, const suite *suite) {
    GHashTableIter each;
    const char *name;
    g_hash_table_iter_init(&each, suite->pool_settings);
    while (g_hash_table_iter_next(&each, (void **)&name, NULL))
        if (!g_hash_table_contains(self->swept, name))
            refuse("--set %s: no chosen workload has a parameter '%s', and no chosen pool takes "
                   "those values for a setting of that name. See 'poolbench list'.",
                   name, name);
}

plan *plan_new(const suite *suite, pool_catalog *catalog) {
    plan *self = g_new(plan, 1);
    *self = (plan){catalog,
                   g_ptr_array_new_with_free_func(scenario_free),
                   g_ptr_array_new_with_free_func(planned_trace_free),
                   omissions_new(),
                   .seed = (uint32_t)suite_whole_number(suite, "seed", 0, UINT32_MAX,
                                                        g_random_int_range(1, 1000000)),
                   .index = g_hash_table_new(setup_hash, setup_equal),
                   .swept = g_hash_table_new(g_str_hash, g_str_equal)};
    if (suite->text)
        inputs_add_text(&catalog->inputs, "the suite", suite->text);
    for (guint i = 0; i < suite->sections->len; i++)
        plan_add_section(self, suite, suite->sections->pdata[i]);
    require_settings_swept(self, suite);
    g_clear_pointer(&self->swept, g_hash_table_unref);
    g_clear_pointer(&self->index, g_hash_table_unref);
    drop_empty_scenarios(self);
    if (!self->scenarios->len) {
        plan_say_left_out(self);
        refuse("there is nothing to run%s",
               suite->sections->len ? "" : ": the suite names no workload, such as [fill]");
    }
    plan_choose_rounds(self, suite);
    return self;
}

void plan_free(plan *self) {
    g_ptr_array_unref(self->scenarios);
    g_ptr_array_unref(self->traces);
    g_array_unref(self->omissions);
    g_free(self);
}

void plan_keep_shard(plan *self, const char *shard) {
    g_auto(GStrv) parts = g_strsplit(shard, "/", 2);
    if (g_strv_length(parts) != 2)
        refuse("--shard %s: write it as I/N, such as 1/4", shard);
    long count = whole_number(parts[1], 1, MAX_SCENARIOS, "--shard");
    long mine = whole_number(parts[0], 1, count, "--shard") - 1;
    for (guint i = self->scenarios->len; i-- > 0;)
        if ((i + i / count) % count != mine) /* skewed, or one shard could get every sweep's end */
            g_ptr_array_remove_index(self->scenarios, i);
}
