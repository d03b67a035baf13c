#include "harness/analysis/statistics.h"
#include "harness/plan/expand.h"
#include "harness/support/message.h"
#include "harness/support/values.h"

enum {
    MOST_ROUNDS = 100000,
    STANDARD_SPARE_ROUNDS = 54,
    SLOWEST_SAMPLE = 10, /* in multiples of min-time */
};

char *scenario_label(const planned_scenario *self) {
    const sample_setup *setup = &self->setup;
    return g_strdup_printf("%s%s%s, %s, %s, %d thread%s", setup->workload->name,
                           *self->params ? " " : "", self->params, counting_names[setup->counting],
                           allocator_names[setup->allocator], setup->threads,
                           setup->threads > 1 ? "s" : "");
}

workload_demand scenario_demand(const planned_scenario *self) {
    const sample_setup *setup = &self->setup;
    if (self->trace)
        return self->trace->demand;
    return setup->workload->demand ? setup->workload->demand(setup->param)
                                   : (workload_demand){.ops = MAX(setup->param[0], 1)};
}

static void scenario_free(void *data) {
    planned_scenario *self = data;
    g_array_unref(self->setup.cpus);
    g_clear_pointer(&self->contenders, g_array_unref);
    g_free(self->params);
    g_free(self);
}

void plan_leave_out(plan *self, const char *impl, const planned_scenario *where,
                    const char *reason) {
    const char *workload = where ? where->setup.workload->name : "",
               *params = where ? where->params : "";
    if (g_hash_table_add(self->omissions, g_strjoin("\n", impl, workload, params, reason, NULL)))
        json_array_append_new(self->left_out,
                              json_pack("{ss ss ss ss}", "impl", impl, "workload", workload,
                                        "params", params, "reason", reason));
}

static const char *obstacle(const planned_scenario *where, const pool_info *pool, bool patient) {
    workload_demand demand = scenario_demand(where);
    if (pool->max_depth && demand.depth + 1 > pool->max_depth) /* with the harness's outer pool */
        return "it cannot nest pools this deep";
    double allowed = SLOWEST_SAMPLE * where->setup.min_time;
    if (where->trace) /* unlike a workload, it has no smaller size for a slow pool to be seen at */
        allowed = MAX(allowed, 0.2);
    if (!patient && iteration_seconds(where, pool) > allowed && pool->typical_ns)
        return where->setup.threads > 1
                   ? "too slow on several threads: one iteration would take over 10 times "
                     "--min-time"
                   : "too slow: one iteration would take over 10 times --min-time";
    return NULL;
}

static void add_contender(planned_scenario *where, planned_contender added) {
    for (guint i = 0; i < where->contenders->len; i++) {
        const planned_contender *each = &g_array_index(where->contenders, planned_contender, i);
        if (each->pool == added.pool && each->binding == added.binding)
            return;
    }
    g_array_append_val(where->contenders, added);
}

static bool measured_alike(const planned_scenario *a, const planned_scenario *b) {
    g_autofree char *cpus = cpus_text(a->setup.cpus), *other_cpus = cpus_text(b->setup.cpus);
    return g_str_equal(cpus, other_cpus) && a->setup.min_time == b->setup.min_time;
}

/* The plan's own copy of the scenario. */
static planned_scenario *intern(plan *self, planned_scenario *added) {
    g_autofree char *label = scenario_label(added);
    planned_scenario *known = g_hash_table_lookup(self->by_label, label);
    if (!known) {
        added->contenders = g_array_new(FALSE, FALSE, sizeof(planned_contender));
        g_hash_table_insert(self->by_label, g_steal_pointer(&label), added);
        g_ptr_array_add(self->scenarios, added);
        return added;
    }
    if (!measured_alike(known, added))
        refuse("the suite has %s twice, with different pin or min-time, which the results could "
               "not tell apart; make them two runs",
               label);
    known->setup.measure |= added->setup.measure;
    scenario_free(added);
    return known;
}

void plan_add(plan *self, planned_scenario *added, const GPtrArray *pools, unsigned bindings,
              bool patient) {
    planned_scenario *where = intern(self, added);
    for (guint i = 0; i < pools->len; i++) {
        const pool_info *pool = pools->pdata[i];
        unsigned usable = bindings;
        if (!json_object_get(pool->inline_workloads, where->setup.workload->name))
            usable &= ~(1U << BINDING_INLINE);
        const char *reason = usable ? obstacle(where, pool, patient) : "it has no inline binding";
        if (reason)
            plan_leave_out(self, pool->name, where, reason);
        for (binding_kind binding = 0; !reason && binding_names[binding]; binding++)
            if (usable & 1U << binding)
                add_contender(where, (planned_contender){pool, binding});
    }
}

static void drop_empty_scenarios(plan *self) {
    g_hash_table_remove_all(self->by_label);
    for (guint i = self->scenarios->len; i-- > 0;)
        if (!((planned_scenario *)self->scenarios->pdata[i])->contenders->len)
            g_ptr_array_remove_index(self->scenarios, i);
}

void plan_drop_pool(plan *self, const pool_info *pool, const char *reason) {
    for (guint i = 0; i < self->scenarios->len; i++) {
        planned_scenario *where = self->scenarios->pdata[i];
        for (guint j = where->contenders->len; j-- > 0;)
            if (g_array_index(where->contenders, planned_contender, j).pool == pool) {
                g_array_remove_index(where->contenders, j);
                plan_leave_out(self, pool->name, where, reason);
            }
    }
    drop_empty_scenarios(self);
}

static long whole_setting(const suite *suite, const char *key, long least, long most,
                          long standard) {
    const setting *given = suite_get(suite, NULL, key);
    return given ? whole_number(given->value, least, most, given->origin) : standard;
}

/* A larger table corrects each interval more, and so needs more rounds to have one at all. */
static int choose_rounds(const plan *self, const suite *suite) {
    size_t comparisons = 0;
    for (guint i = 0; i < self->scenarios->len; i++)
        comparisons += ((planned_scenario *)self->scenarios->pdata[i])->contenders->len - 1;
    long spare = whole_setting(suite, "spare-rounds", 0, MOST_ROUNDS, STANDARD_SPARE_ROUNDS);
    return (int)whole_setting(suite, "rounds", 1, MOST_ROUNDS,
                              rounds_needed(MAX(comparisons, 1)) + spare);
}

plan *plan_new(const suite *suite, pool_catalog *catalog) {
    plan *self = g_new(plan, 1);
    *self = (plan){
        .scenarios = g_ptr_array_new_with_free_func(scenario_free),
        .traces = g_ptr_array_new_with_free_func(planned_trace_free),
        .seed =
            (uint32_t)whole_setting(suite, "seed", 0, UINT32_MAX, g_random_int_range(1, 1000000)),
        .left_out = json_array(),
        .by_label = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .omissions = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
    };
    for (guint i = 0; i < suite->sections->len; i++)
        expand_section(self, suite, suite->sections->pdata[i], catalog);
    drop_empty_scenarios(self);
    if (!self->scenarios->len) {
        plan_say_left_out(self);
        refuse("there is nothing to run%s",
               suite->sections->len ? "" : ": the suite names no workload, such as [fill]");
    }
    self->rounds = choose_rounds(self, suite);
    return self;
}

void plan_free(plan *self) {
    g_ptr_array_unref(self->scenarios);
    g_ptr_array_unref(self->traces);
    json_decref(self->left_out);
    g_hash_table_unref(self->by_label);
    g_hash_table_unref(self->omissions);
    g_free(self);
}

void plan_keep_shard(plan *self, const char *shard) {
    g_auto(GStrv) parts = g_strsplit(shard, "/", 2);
    if (g_strv_length(parts) != 2)
        refuse("--shard %s: write it as I/N, such as 1/4", shard);
    long count = whole_number(parts[1], 1, MOST_SCENARIOS, "--shard");
    long mine = whole_number(parts[0], 1, count, "--shard") - 1;
    for (guint i = self->scenarios->len; i-- > 0;)
        if ((i + i / count) % count != mine) /* skewed, or one shard could get every sweep's end */
            g_ptr_array_remove_index(self->scenarios, i);
}
