/* From a section's settings to its scenarios. */
#include "harness/model/request.h"
#include "harness/model/workloads.h"
#include "harness/plan/placement.h"
#include "harness/plan/plan.h"
#include "harness/plan/sweep.h"
#include "harness/support/message.h"
#include "harness/support/values.h"

/* The scenarios are made by trying each value of each trace, parameter and axis in turn. */
typedef struct {
    plan *plan;
    const suite *suite;
    const section *section;
    GPtrArray *pools;
    GPtrArray *axis_values[AXIS_COUNT];
    GPtrArray *param_values; /* for each parameter, an array of its numbers */
    long *param;
    planned_scenario scenario;
} expansion;

static setting get(const expansion *self, const char *key, const char *default_value) {
    const setting *given = suite_get(self->suite, self->section, key);
    return given ? *given : (setting){(char *)default_value, (char *)key};
}

static GPtrArray *values_of_param(const expansion *self, const workload_param *param) {
    setting given = get(self, param->name, NULL);
    GPtrArray *numbers = g_ptr_array_new();
    g_auto(GStrv) items =
        given.value ? list_split(given.value, LIST_SEPARATORS, given.origin) : NULL;
    for (char **item = items; item && *item; item++)
        add_once(numbers, (void *)whole_number(*item, param->min, param->max, given.origin));
    if (!items)
        add_once(numbers, (void *)param->default_value);
    return numbers;
}

/* Counts are plain where they can be: an atomic instruction hides what pools differ in. */
static const char *default_of(const expansion *self, axis which) {
    unsigned traits = scenario_traits(&self->scenario);
    if (which == AXIS_COUNTING && traits & (WORKLOAD_SHARES_OBJECTS | WORKLOAD_IS_REALISTIC))
        return "atomic";
    if (which == AXIS_THREADS && (self->suite->text || traits & WORKLOAD_IN_PAIRS))
        return self->suite->text ? "sweep" : "2";
    if (which == AXIS_DEBUG && *(g_getenv("ARPOOL_DEBUG") ?: ""))
        return g_getenv("ARPOOL_DEBUG");
    return axes[which].default_value;
}

static void add_sweep(const expansion *self, GPtrArray *values) {
    int limit = placement_sweep_limit(get(self, "pin", axes[AXIS_PIN].default_value).value);
    for (int threads = self->section->workload->traits & WORKLOAD_IN_PAIRS ? 2 : 1; threads < limit;
         threads *= 2)
        add_once(values, axis_number(AXIS_THREADS, threads));
    add_once(values, axis_number(AXIS_THREADS, limit));
}

static GPtrArray *values_of_axis(const expansion *self, axis which) {
    GPtrArray *values = g_ptr_array_new();
    if (!axes[which].help)
        return values;
    setting given = get(self, axis_key(which), default_of(self, which));
    g_auto(GStrv) items = list_split(
        given.value, axes[which].flags & AXIS_IS_LIST ? LIST_SEPARATORS : "", given.origin);
    for (char **item = items; *item; item++)
        if (which == AXIS_THREADS && g_ascii_strcasecmp(*item, "sweep") == 0)
            add_sweep(self, values);
        else
            add_once(values, axis_parse(which, *item, given.origin));
    if (which == AXIS_PIN)
        placement_check(values->pdata[0], given.origin);
    return values;
}

static void note_unbuilt(const expansion *self, const char *name) {
    omissions_add(self->plan->omissions,
                  (omission){{.of[AXIS_IMPL] = axis_value(AXIS_IMPL, name)},
                             .reason = "its library was missing when poolbench was built"});
}

static void sweep_settings(const expansion *self, GPtrArray *pools) {
    GHashTable *settings = self->suite->pool_settings;
    g_autoptr(GList) names = g_list_sort(g_hash_table_get_keys(settings), (GCompareFunc)strcmp);
    for (const GList *each = names; each; each = each->next)
        if (sweep_pools(self->plan->catalog, pools, each->data,
                        g_hash_table_lookup(settings, each->data)))
            g_hash_table_add(self->plan->swept, each->data);
}

static GPtrArray *choose_pools(const expansion *self) {
    pool_catalog *catalog = self->plan->catalog;
    bool replays = self->section->workload->traits & WORKLOAD_REPLAYS_TRACE;
    bool typed = g_hash_table_contains(self->suite->overrides, "impl");
    setting list = get(self, "impl", replays ? "all" : DEFAULT_POOLS);
    g_autoptr(GPtrArray) unbuilt = g_ptr_array_new_with_free_func(g_free);
    GPtrArray *chosen = catalog_select(catalog, catalog->labelled && !typed ? NULL : list.value,
                                       list.origin, typed ? NULL : unbuilt);
    for (guint i = 0; i < unbuilt->len; i++)
        note_unbuilt(self, unbuilt->pdata[i]);
    sweep_settings(self, chosen);
    return chosen;
}

static void try_axes(expansion *self, axis which) {
    if (which == AXIS_COUNT) {
        /* Someone who types both the pool and the workload wants that figure, however slow. */
        bool allow_slow =
            !self->suite->text && g_hash_table_contains(self->suite->overrides, "impl");
        plan_add(self->plan, &self->scenario, self->pools, self->axis_values[AXIS_BINDING],
                 allow_slow);
    } else if (!axes[which].help || axes[which].flags & AXIS_OF_CONTENDER) {
        try_axes(self, which + 1);
    } else {
        for (guint i = 0; i < self->axis_values[which]->len; i++) {
            self->scenario.setup.of[which] = self->axis_values[which]->pdata[i];
            try_axes(self, which + 1);
        }
    }
}

static void try_params(expansion *self, guint index) {
    planned_scenario *made = &self->scenario;
    if (index < self->param_values->len) {
        const GPtrArray *values = self->param_values->pdata[index];
        for (guint i = 0; i < values->len; i++) {
            self->param[index] = (long)values->pdata[i];
            json_object_set_new(made->params, made->workload->params[index].name,
                                json_integer(self->param[index]));
            try_params(self, index + 1);
        }
        return;
    }
    if (made->trace)
        json_object_set_new(made->params, "trace", json_string(made->trace->name));
    made->setup.of[AXIS_PARAMS] = params_to_value(made->params);
    made->demand = made->trace              ? made->trace->demand
                   : made->workload->demand ? made->workload->demand(self->param)
                                            : (workload_demand){.ops = MAX(self->param[0], 1)};
    try_axes(self, 0);
}

/* Beside the chosen pools, a trace is replayed on what its program really used. */
static void try_trace(expansion *self, const planned_trace *trace) {
    self->scenario.trace = trace;
    g_ptr_array_unref(self->axis_values[AXIS_COUNTING]);
    self->axis_values[AXIS_COUNTING] = values_of_axis(self, AXIS_COUNTING);

    const char *name = trace ? member_text(trace->description, "pool") : "",
               *allocator = trace && !SANITIZED ? member_text(trace->description, "allocator") : "";
    pool_info *recorded =
        *name ? catalog_recorded(self->plan->catalog, name, *allocator ? allocator : "system")
              : NULL;
    if (recorded)
        g_ptr_array_add(self->pools, recorded);
    else if (*name)
        note_unbuilt(self, name);
    try_params(self, 0);
    g_ptr_array_remove(self->pools, recorded);
}

static void read_settings(expansion *self) {
    planned_scenario *made = &self->scenario;
    made->setup.of[AXIS_WORKLOAD] = axis_value(AXIS_WORKLOAD, made->workload->name);
    made->setup.of[AXIS_HOST] = axis_value(AXIS_HOST, g_get_host_name());
    for (size_t i = 0; i < workload_param_count(made->workload); i++)
        g_ptr_array_add(self->param_values, values_of_param(self, &made->workload->params[i]));
    for (axis each = AXIS_COUNT; each-- > 0;) /* a sweep of threads needs a good pin */
        self->axis_values[each] = values_of_axis(self, each);

    setting measure = get(self, "measure", "throughput"), timeout = get(self, "timeout", NULL);
    double min_time = g_ascii_strtod(self->axis_values[AXIS_MIN_TIME]->pdata[0], NULL);
    made->measure = keyword_set(measure.value, "measure", measure_names, measure.origin);
    if (timeout.value)
        made->timeout = real_number(timeout.value, min_time, 1e6, "seconds", timeout.origin);
}

static void watch_outside(plan *plan, const outside_workload *outside) {
    g_autofree char *what = g_strconcat("the workload ", outside->file, NULL);
    inputs_add_files(&plan->catalog->inputs, what, (const char *[]){outside->call_binding, NULL});
}

void plan_add_section(plan *plan, const suite *suite, const section *section) {
    json_auto_t *params = json_object();
    g_autofree long *param = g_new0(long, workload_param_count(section->workload) + 1);
    g_autoptr(GPtrArray) param_values =
        g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    expansion self = {
        plan,           suite,
        section,        .param_values = param_values,
        .param = param, .scenario = {.params = params, .workload = section->workload}};
    if ((self.scenario.outside = outside_find(section->workload)))
        watch_outside(plan, self.scenario.outside);
    read_settings(&self);
    g_autoptr(GPtrArray) traces =
        traces_select(plan->traces, &plan->catalog->inputs, suite, section);
    double scenarios = traces->len;
    for (guint i = 0; i < param_values->len; i++)
        scenarios *= ((GPtrArray *)param_values->pdata[i])->len;
    for (axis each = 0; each < AXIS_COUNT; each++)
        scenarios *= axes[each].flags & AXIS_OF_CONTENDER ? 1 : MAX(self.axis_values[each]->len, 1);
    if (plan->scenarios->len + scenarios > MAX_SCENARIOS)
        refuse("%s takes the plan past %d scenarios; give it fewer values", section->workload->name,
               MAX_SCENARIOS);

    self.pools = choose_pools(&self);
    for (guint i = 0; i < traces->len; i++)
        try_trace(&self, traces->pdata[i]);
    g_ptr_array_unref(self.pools);
    for (axis each = 0; each < AXIS_COUNT; each++)
        g_ptr_array_unref(self.axis_values[each]);
}
