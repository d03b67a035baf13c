#include "harness/plan/suite.h"

#include "harness/model/axes.h"
#include "harness/model/workloads.h"
#include "harness/plan/compile.h"
#include "harness/plan/outside.h"
#include "harness/support/message.h"
#include "harness/support/values.h"

static const suite_key other_keys[] = {
    {"impl", "a,b", "Pools, by name or as NAME:KEY=VALUE with a setting or an axis; or all", false},
    {"measure", "WHAT", "Besides throughput: pauses, memory, instructions", false},
    {"timeout", "SECONDS", "When a sample counts as hung (default: about 60)", false},
    {"trace", NULL, NULL, false},
    {"precision", "PERCENT", "Take rounds until every interval is this close (default: 0.5)", true},
    {"time-limit", "SECONDS",
     "For each scenario (default: 0.36 a contender; more for a finer precision)", true},
    {"rounds", "N", "Take exactly this many; with --precision, at most", true},
    {"spare-rounds", NULL, NULL, true},
    {"seed", "N", "For the order of turns, layouts and shuffled workloads (default: random)", true},
    {"format", NULL, NULL, true},
};

const suite_key *suite_keys(void) {
    static suite_key keys[G_N_ELEMENTS(other_keys) + AXIS_COUNT + 1];
    suite_key *next = mempcpy(keys, other_keys, sizeof other_keys);
    for (axis each = 0; each < AXIS_COUNT; each++)
        if (axes[each].help)
            *next++ = (suite_key){axis_key(each), axes[each].syntax, axes[each].help, false};
    return keys;
}

const workload *workload_named(const char *name, const char *origin) {
    g_autoptr(GPtrArray) all = known_workloads();
    g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(0, NULL, TRUE);
    for (guint i = 0; i < all->len; i++)
        g_ptr_array_add(names, (char *)((workload *)all->pdata[i])->name);
    return all->pdata[choose("workload", name, (const char *const *)names->pdata, origin)];
}

static bool has_parameter(const workload *workload, const char *name) {
    for (size_t i = 0; i < workload_param_count(workload); i++)
        if (g_str_equal(workload->params[i].name, name))
            return true;
    return false;
}

static void setting_free(void *data) {
    setting *self = data;
    g_free(self->value);
    g_free(self->origin);
    g_free(self);
}

static GHashTable *settings_new(void) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, setting_free);
}

void settings_put(GHashTable *settings, const char *key, const char *value, const char *origin) {
    const setting *earlier = g_hash_table_lookup(settings, key);
    if (earlier)
        refuse("%s is given twice (first as %s); put all its values in one list", origin,
               earlier->origin);
    setting *added = g_new(setting, 1);
    *added = (setting){g_strdup(value), g_strdup(origin)};
    g_hash_table_insert(settings, g_strdup(key), added);
}

static void section_free(void *data) {
    g_hash_table_unref(((section *)data)->settings);
    g_free(data);
}

suite *suite_new(void) {
    suite *self = g_new(suite, 1);
    *self = (suite){.name = g_strdup("run"),
                    .overrides = settings_new(),
                    .common = settings_new(),
                    .pool_settings = settings_new(),
                    .sections = g_ptr_array_new_with_free_func(section_free)};
    return self;
}

void suite_free(suite *self) {
    g_free(self->name);
    g_free(self->text);
    g_free(self->folder);
    g_strfreev(self->trace_files);
    g_hash_table_unref(self->overrides);
    g_hash_table_unref(self->common);
    g_hash_table_unref(self->pool_settings);
    g_ptr_array_unref(self->sections);
    g_free(self);
}

section *suite_add_section(suite *self, const workload *workload) {
    section *added = g_new(section, 1);
    *added = (section){workload, settings_new()};
    g_ptr_array_add(self->sections, added);
    return added;
}

static gboolean is_section_of(const void *each, const void *workload) {
    return ((const section *)each)->workload == workload;
}

static void ensure_section(suite *self, const workload *workload) {
    if (!g_ptr_array_find_with_equal_func(self->sections, workload, is_section_of, NULL))
        suite_add_section(self, workload);
}

void suite_set_traces(suite *self, char **files) {
    self->trace_files = g_strdupv(files);
    ensure_section(self, workload_named("replay", "--trace"));
}

/* "all" lacks `replay`, which is nothing without a trace. */
static void add_listed(GPtrArray *listed, const char *name) {
    if (g_ascii_strcasecmp(name, "all") != 0) {
        add_once(listed, is_c_file(name) ? outside_load(name) : workload_named(name, "--workload"));
        return;
    }
    for (const workload *const *each = poolbench_binding.workloads; *each; each++)
        if (!((*each)->traits & WORKLOAD_REPLAYS_TRACE))
            add_once(listed, *each);
}

GPtrArray *workloads_listed(char **lists) {
    GPtrArray *listed = g_ptr_array_new();
    for (; *lists; lists++) {
        bool is_one_file = is_c_file(*lists) && g_file_test(*lists, G_FILE_TEST_EXISTS);
        g_auto(GStrv) names = list_split(*lists, is_one_file ? "" : LIST_SEPARATORS, "--workload");
        for (char **name = names; *name; name++)
            add_listed(listed, *name);
    }
    return listed;
}

void suite_select_workloads(suite *self, GPtrArray *workloads) {
    for (guint i = 0; i < workloads->len; i++)
        ensure_section(self, workloads->pdata[i]);
    for (guint i = self->sections->len; i-- > 0;)
        if (!g_ptr_array_find(workloads, ((section *)self->sections->pdata[i])->workload, NULL))
            g_ptr_array_remove_index(self->sections, i);
}

void suite_set_parameter(suite *self, const char *assignment) {
    g_autofree char *folded = g_ascii_strdown(assignment, -1);
    g_auto(GStrv) sides = g_strsplit(folded, "=", 2);
    if (g_strv_length(sides) != 2)
        refuse("--set %s: write it as NAME=VALUES, such as size=1,16", assignment);
    const char *name = g_strstrip(sides[0]);
    bool used = false;
    for (guint i = 0; i < self->sections->len; i++)
        used |= has_parameter(((section *)self->sections->pdata[i])->workload, name);
    g_autofree char *origin = g_strconcat("--set ", name, NULL);
    settings_put(used ? self->overrides : self->pool_settings, name, sides[1], origin);
}

const setting *suite_get(const suite *self, const section *section, const char *key) {
    const setting *found = g_hash_table_lookup(self->overrides, key);
    if (!found && section)
        found = g_hash_table_lookup(section->settings, key);
    return found ? found : g_hash_table_lookup(self->common, key);
}

long suite_whole_number(const suite *self, const char *key, long min, long max,
                        long default_value) {
    const setting *given = suite_get(self, NULL, key);
    return given ? whole_number(given->value, min, max, given->origin) : default_value;
}
