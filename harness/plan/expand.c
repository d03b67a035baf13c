/* From a section's settings to its scenarios. The defaults are here. */
#include "harness/plan/expand.h"

#include "harness/plan/placement.h"
#include "harness/sample/allocator.h"
#include "harness/support/message.h"
#include "harness/support/values.h"

enum { MOST_THREADS = 4096 };

typedef struct {
    const suite *suite;
    const section *section;
} source;

static setting get(source from, const char *key, const char *standard) {
    const setting *given = suite_get(from.suite, from.section, key);
    return given ? *given : (setting){(char *)standard, (char *)key};
}

static unsigned get_keywords(source from, const char *key, const char *const *known,
                             const char *standard) {
    setting list = get(from, key, standard);
    return keyword_set(list.value, key, known, list.origin);
}

static GArray *numbers_new(void) {
    return g_array_new(FALSE, FALSE, sizeof(long));
}

static GArray *members_of(unsigned set) {
    GArray *members = numbers_new();
    for (long bit = 0; set >> bit; bit++)
        if (set >> bit & 1)
            g_array_append_val(members, bit);
    return members;
}

static GArray *parameter_values(source from, const workload_param *param) {
    const setting *given = param->name ? suite_get(from.suite, from.section, param->name) : NULL;
    return given ? number_list(given->value, param->least, param->most, given->origin)
                 : g_array_append_vals(numbers_new(), &param->standard, 1);
}

/* Plain unless objects are shared: an atomic instruction hides the differences between pools. */
static GArray *countings(source from) {
    const workload *workload = from.section->workload;
    bool shares = workload->traits & WORKLOAD_SHARES_OBJECTS;
    unsigned set = get_keywords(from, "counting", counting_names, shares ? "atomic" : "plain");
    if (shares && set & 1U << ARPOOL_PLAIN) {
        if (!(set &= ~(1U << ARPOOL_PLAIN)))
            refuse("%s: %s shares objects between threads, so its counts cannot be plain; use "
                   "atomic or biased",
                   get(from, "counting", NULL).origin, workload->name);
        say("left out: plain counts on %s, which shares objects between threads", workload->name);
    }
    return members_of(set);
}

static GArray *allocators(source from) {
    GArray *kinds = members_of(
        get_keywords(from, "allocator", allocator_names, allocator_names[standard_allocator]));
    for (guint i = 0; i < kinds->len; i++)
        allocator_require((allocator_kind)g_array_index(kinds, long, i));
    return kinds;
}

static GArray *sweep(long limit) {
    GArray *counts = numbers_new();
    for (long threads = 1; threads < limit; threads *= 2)
        g_array_append_val(counts, threads);
    return g_array_append_val(counts, limit);
}

static GArray *thread_counts(source from, const setting *pin) {
    const workload *workload = from.section->workload;
    bool in_pairs = workload->traits & WORKLOAD_IN_PAIRS;
    setting wanted = get(from, "threads", from.suite->from_file ? "sweep" : in_pairs ? "2" : "1");
    bool sweeps = g_ascii_strcasecmp(wanted.value, "sweep") == 0;
    GArray *counts = sweeps ? sweep(placement_sweep_limit(pin))
                            : number_list(wanted.value, 1, MOST_THREADS, wanted.origin);
    for (guint i = counts->len; i-- > 0;) {
        long threads = g_array_index(counts, long, i);
        g_autoptr(GArray) cpus = placement_choose(pin, (int)threads);
        if (!cpus)
            refuse("%s: %ld threads are more than the CPUs there are to pin them to; use fewer, or "
                   "--pin none",
                   wanted.origin, threads);
        if (!in_pairs || threads % 2 == 0)
            continue;
        if (counts->len == 1 && !sweeps)
            refuse("%s: %s needs an even number of threads", wanted.origin, workload->name);
        if (counts->len == 1 || !sweeps)
            say("left out: %s on an odd number of threads (%ld)", workload->name, threads);
        g_array_remove_index(counts, i);
    }
    return counts;
}

static planned_scenario common_to_all(source from) {
    setting min_time = get(from, "min-time", "0.008"), timeout = get(from, "timeout", NULL);
    planned_scenario common = {.setup = {.workload = from.section->workload}};
    common.setup.min_time = seconds_value(min_time.value, 1e-4, 3600, min_time.origin);
    common.setup.measure = get_keywords(from, "measure", measure_names, "throughput");
    common.timeout = timeout.value
                         ? seconds_value(timeout.value, common.setup.min_time, 1e6, timeout.origin)
                         : 60 + 20 * common.setup.min_time;
    return common;
}

static char *params_text(const planned_scenario *scenario) {
    if (scenario->trace)
        return g_strconcat("trace=", scenario->trace->name, NULL);
    const sample_setup *setup = &scenario->setup;
    GString *text = g_string_new("");
    for (int i = 0; i < WORKLOAD_PARAMS && setup->workload->params[i].name; i++)
        g_string_append_printf(text, "%s%s=%ld", i ? " " : "", setup->workload->params[i].name,
                               setup->param[i]);
    return g_string_free(text, FALSE);
}

static GPtrArray *pools(plan *plan, source from, pool_catalog *catalog) {
    bool replays = from.section->workload->traits & WORKLOAD_REPLAYS_TRACE;
    setting list = get(from, "impl", replays ? "all" : "baseline,dedup,protected,guarded,flat");
    g_autoptr(GPtrArray) unbuilt = g_ptr_array_new_with_free_func(g_free);
    bool typed = g_hash_table_contains(from.suite->overrides, "impl");
    GPtrArray *chosen = catalog_select(catalog, list.value, list.origin, typed ? NULL : unbuilt);
    for (guint i = 0; i < unbuilt->len; i++)
        plan_leave_out(plan, unbuilt->pdata[i], NULL,
                       "its library was missing when poolbench was built");
    return chosen;
}

/* The last axis varies fastest. */
enum {
    AXIS_ALLOCATOR,
    AXIS_COUNTING,
    AXIS_PARAMS,
    AXIS_THREADS = AXIS_PARAMS + WORKLOAD_PARAMS,
    AXES
};

static planned_scenario *combination(const planned_scenario *common, GArray *const *axes,
                                     guint64 index, const setting *pin) {
    long value[AXES];
    for (int axis = AXES; axis-- > 0; index /= axes[axis]->len)
        value[axis] = g_array_index(axes[axis], long, index % axes[axis]->len);
    planned_scenario *made = g_memdup2(common, sizeof *common);
    made->setup.allocator = (allocator_kind)value[AXIS_ALLOCATOR];
    made->setup.counting = (arpool_counting)value[AXIS_COUNTING];
    memcpy(made->setup.param, value + AXIS_PARAMS, sizeof made->setup.param);
    made->setup.threads = (int)value[AXIS_THREADS];
    made->setup.cpus = placement_choose(pin, made->setup.threads);
    made->params = params_text(made);
    return made;
}

static void set_trace(planned_scenario *scenario, const planned_trace *trace) {
    if (!trace)
        return;
    scenario->trace = trace;
    scenario->setup.trace_path = trace->path;
    scenario->setup.trace_checksum = trace->checksum;
}

void expand_section(plan *plan, const suite *suite, const section *section, pool_catalog *catalog) {
    source from = {suite, section};
    setting pin = get(from, "pin", "spread");
    planned_scenario common = common_to_all(from);
    unsigned bindings = get_keywords(from, "binding", binding_names, "inline,call");
    GArray *axes[AXES] = {[AXIS_ALLOCATOR] = allocators(from),
                          [AXIS_COUNTING] = countings(from),
                          [AXIS_THREADS] = thread_counts(from, &pin)};
    for (int i = 0; i < WORKLOAD_PARAMS; i++)
        axes[AXIS_PARAMS + i] = parameter_values(from, &section->workload->params[i]);
    g_autoptr(GPtrArray) traces = traces_select(plan->traces, suite, section);
    guint64 combinations = 1;
    for (int axis = 0; axis < AXES; axis++)
        combinations *= axes[axis]->len;
    if (plan->scenarios->len + traces->len * combinations > MOST_SCENARIOS)
        refuse("%s takes the plan past %d scenarios; give it fewer values", section->workload->name,
               MOST_SCENARIOS);

    g_autoptr(GPtrArray) chosen = pools(plan, from, catalog);
    /* Someone who types both the pool and the workload wants that figure, however slow. */
    bool patient = !suite->from_file && g_hash_table_contains(suite->overrides, "impl");
    for (guint trace = 0; trace < traces->len; trace++) {
        set_trace(&common, traces->pdata[trace]);
        for (guint64 i = 0; i < combinations; i++)
            plan_add(plan, combination(&common, axes, i, &pin), chosen, bindings, patient);
    }
    for (int axis = 0; axis < AXES; axis++)
        g_array_unref(axes[axis]);
}
