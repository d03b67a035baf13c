#include "harness/plan/traces.h"

#include "harness/support/message.h"
#include "harness/support/paths.h"
#include "harness/support/values.h"
#include "harness/trace/load.h"

/* A file, relative to `folder` if there is one, or else a shipped trace. */
static char *locate(const char *name, const char *folder, const char *origin) {
    g_autofree char *path = folder ? g_canonicalize_filename(name, folder) : g_strdup(name);
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return g_steal_pointer(&path);
    if (g_file_test(path, G_FILE_TEST_EXISTS))
        refuse("%s: %s is not a regular file, which every sample could read again", origin, path);

    g_autofree char *shipped_folder = data_path("traces");
    g_auto(GStrv) shipped = names_in_folder(shipped_folder, ".trace");
    if (!g_strv_contains((const char *const *)shipped, name)) {
        g_autofree char *names = g_strjoinv(", ", shipped);
        refuse("%s: there is no file %s, and the shipped traces are: %s", origin, path, names);
    }
    return g_strdup_printf("%s/%s.trace", shipped_folder, name);
}

static workload_demand demand_of(const trace *self) {
    const double per_birth = sizeof(void *), per_live_object = 64, allocator_slack = 2;
    return (workload_demand){self->step_count, self->live_count, self->level_count,
                             per_birth * self->births + per_live_object * self->live_count +
                                 allocator_slack * self->peak_bytes};
}

static planned_trace *intern(GPtrArray *known, inputs *watched, const char *path) {
    json_auto_t *description = trace_load_description(path);
    const char *name = member_text(description, "name");
    for (guint i = 0; i < known->len; i++)
        if (g_str_equal(((planned_trace *)known->pdata[i])->name, name))
            return known->pdata[i];

    g_autoptr(trace) loaded = trace_load(path);
    if (loaded->autoreleases == 0)
        refuse("%s holds no autorelease, so there is nothing to replay", path);
    if (loaded->is_partial)
        say("%s is long; replaying its first %.1f s", path, loaded->cpu_seconds);
    json_object_set_new(description, "replayed_autoreleases", json_integer(loaded->autoreleases));
    g_autofree char *what = g_strconcat("the trace ", name, NULL);
    inputs_add_files(watched, what, (const char *[]){path, NULL});
    planned_trace *added = g_new(planned_trace, 1);
    *added = (planned_trace){
        .name = g_strdup(name),
        .path = g_strdup(path),
        .steps_path = trace_share(loaded),
        .traits = (loaded->births ? WORKLOAD_NEEDS_POOL : 0) |
                  (member_number(description, "format") > 1 ? WORKLOAD_IS_REALISTIC : 0),
        .demand = demand_of(loaded),
        .description = json_incref(description),
    };
    g_ptr_array_add(known, added);
    return added;
}

static GPtrArray *select_named(GPtrArray *known, inputs *watched, char **names, const char *folder,
                               const char *origin) {
    GPtrArray *chosen = g_ptr_array_new();
    for (; *names; names++) {
        g_autofree char *path = locate(*names, folder, origin);
        g_ptr_array_add(chosen, intern(known, watched, path));
    }
    return chosen;
}

GPtrArray *traces_select(GPtrArray *known, inputs *watched, const suite *suite,
                         const section *section) {
    const setting *listed = suite_get(suite, section, "trace");
    if (!(section->workload->traits & WORKLOAD_REPLAYS_TRACE)) {
        if (g_hash_table_contains(section->settings, "trace"))
            refuse("%s: %s replays nothing; move it under [replay]", listed->origin,
                   section->workload->name);
        GPtrArray *only_null = g_ptr_array_new();
        g_ptr_array_add(only_null, NULL);
        return only_null;
    }
    if (suite->trace_files)
        return select_named(known, watched, suite->trace_files, NULL, "--trace");
    if (!listed)
        refuse("replay needs --trace FILE, or 'trace = FILE' in a suite. 'poolbench record' makes "
               "such a file.");
    g_auto(GStrv) names = list_split(listed->value, ",;\t", listed->origin); /* may hold spaces */
    return select_named(known, watched, names, suite->folder, listed->origin);
}

void planned_trace_free(void *data) {
    planned_trace *self = data;
    g_free(self->name);
    g_free(self->path);
    g_free(self->steps_path);
    json_decref(self->description);
    g_free(self);
}

json_t *traces_to_json(const GPtrArray *known) {
    json_t *descriptions = json_array();
    for (guint i = 0; i < known->len; i++)
        json_array_append(descriptions, ((planned_trace *)known->pdata[i])->description);
    return descriptions;
}
