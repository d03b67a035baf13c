#include "harness/plan/pools.h"

#include "harness/plan/compile.h"
#include "harness/plan/layouts.h"
#include "harness/support/message.h"
#include "harness/support/paths.h"
#include "harness/support/values.h"

#include <errno.h>
#include <unistd.h>

enum { DESCRIBE_SECONDS = 10, LONGEST_LABEL = 100 };

/* These need a library that a build may lack. */
static const char *const optional_peers[] = {"gnustep",          "talloc",        "apr",
                                             "gnustep-direct",   "talloc-direct", "apr-direct",
                                             "libblocksruntime", "arc-baseline",  "arc-dedup",
                                             "arc-flat",         "apr-arena",     NULL};

job pool_job(const pool_info *pool, const char *command) {
    return (job){pool->build->program, command, pool->path, .pool_settings = pool->settings};
}

static void pool_clear(pool_info *pool) {
    g_free(pool->name);
    g_free(pool->path);
    g_free(pool->settings);
    json_decref(pool->description);
}

static void pool_free(void *pool) {
    pool_clear(pool);
    g_free(pool);
}

/* Completes a pool that has its path, settings and build, and gives it to the catalog. */
static pool_info *try_describe(pool_catalog *catalog, pool_info pool, char **failure) {
    job asked = pool_job(&pool, "describe-pool");
    if (!(pool.description = job_run(&asked, DESCRIBE_SECONDS, failure))) {
        pool_clear(&pool);
        return NULL;
    }
    const char *own_name;
    int is_floor, inline_only;
    json_unpack(pool.description, "{ss ss si si sb sb so}", "name", &own_name, "summary",
                &pool.summary, "max_depth", &pool.max_depth, "typical_ns", &pool.typical_ns,
                "floor", &is_floor, "inline_only", &inline_only, "inline", &pool.inline_workloads);
    pool.name = pool.name ?: g_strdup(own_name);
    pool.is_floor = is_floor;
    pool.inline_only = inline_only;
    pool.has_stacks = json_is_true(json_object_get(pool.description, "stacks"));
    pool.allocates = json_is_true(json_object_get(pool.description, "allocates"));
    pool.releases_later = json_is_true(json_object_get(pool.description, "later"));
    pool.uses_helper_threads = json_is_true(json_object_get(pool.description, "helpers"));
    g_autofree char *folder = g_path_get_dirname(pool.path);
    pool.has_layouts =
        pool.build->has_layouts && (pool.has_layouts || layouts_are_current(folder, pool.path));
    g_ptr_array_add(catalog->pools, g_memdup2(&pool, sizeof pool));
    return catalog->pools->pdata[catalog->pools->len - 1];
}

static pool_info *describe(pool_catalog *catalog, pool_info pool, const char *origin) {
    g_autofree char *failure = NULL;
    pool_info *described = try_describe(catalog, pool, &failure);
    if (!described)
        refuse("%s: %s", origin, failure);
    return described;
}

static pool_info *find(const GPtrArray *pools, const char *name) {
    for (guint i = 0; i < pools->len; i++)
        if (g_ascii_strcasecmp(((pool_info *)pools->pdata[i])->name, name) == 0)
            return pools->pdata[i];
    return NULL;
}

static const build *find_build(const pool_catalog *catalog, const char *label) {
    for (guint i = 1; i < catalog->builds->len; i++)
        if (g_ascii_strcasecmp(((build *)catalog->builds->pdata[i])->label, label) == 0)
            return catalog->builds->pdata[i];
    return NULL;
}

/* Those in direct/ can do only a few workloads, so "all" leaves them out. Null if there is none. */
static char *shipped_path(const build *from, const char *name) {
    g_autofree char *file = g_ascii_strdown(name, -1);
    for (const char *const *folder = (const char *[]){"pools", "direct", NULL}; *folder; folder++) {
        g_autofree char *path = g_strdup_printf("%s/%s/%s.so", from->modules, *folder, file);
        if (!strchr(name, '/') && g_file_test(path, G_FILE_TEST_EXISTS))
            return g_steal_pointer(&path);
    }
    return NULL;
}

/* "@FILE" has the compiler read its flags from the file. */
static const char *shipped_inline_flag(const build *from, const char *name) {
    g_autofree char *file = g_strdup_printf("pools/%s.flags", name), *path = data_path(file),
                    *flag = g_strconcat("@", path, NULL);
    return !from->label && g_file_test(path, G_FILE_TEST_EXISTS) ? g_intern_string(flag) : NULL;
}

static GStrv shipped_names(const build *from) {
    g_autofree char *folder = g_build_filename(from->modules, "pools", NULL);
    return names_in_folder(folder, ".so");
}

static void require_free_name(const pool_catalog *catalog, const char *name, const char *origin) {
    g_autofree char *shipped = shipped_path(catalog->builds->pdata[0], name);
    const pool_info *twin = find(catalog->plugins, name);
    if (twin || shipped || find_build(catalog, name) || g_ascii_strcasecmp(name, "all") == 0)
        refuse("%s: the name '%s' is already taken%s%s; give it another with LABEL=", origin, name,
               twin || shipped ? " by " : "",
               twin      ? twin->path
               : shipped ? "one of poolbench's own pools"
                         : "");
}

/* The label of LABEL=PATH, or null if it has none. Moves `argument` on to the path. */
static char *take_label(const pool_catalog *catalog, const char **argument) {
    const char *whole = *argument, *equals = strchr(whole, '=');
    if (!equals || g_file_test(whole, G_FILE_TEST_EXISTS))
        return NULL;
    char *label = g_strndup(whole, equals - whole);
    if (strlen(label) > LONGEST_LABEL || !g_utf8_validate(label, -1, NULL) ||
        !g_regex_match_simple("\\A[\\w.+-]+\\z", label, 0, 0))
        refuse("%s: there is no such file, and a label has only letters, digits and _ . + -",
               whole);
    require_free_name(catalog, label, whole);
    *argument = equals + 1;
    return label;
}

/* With the shipped workloads, which gives it both bindings. */
static pool_info compile_plugin(const char *file) {
    g_autofree char *flag = compile_flag_naming("BINDING_PLUGIN", file);
    module_recipe recipe = {file, .unit = "workloads/binding.c", .flags = {flag},
                            .libraries = (const char *[]){"-luv", NULL}};
    return (pool_info){
        .path = compile_module(&recipe), .inline_flag = g_intern_string(flag), .has_layouts = true};
}

static void add_plugin(pool_catalog *catalog, const char *file) {
    char *label = take_label(catalog, &file);
    catalog->labelled &= label != NULL;
    if (access(file, R_OK) != 0)
        refuse("cannot read the plug-in %s: %s", file, g_strerror(errno));
    pool_info given = is_c_file(file) ? compile_plugin(file)
                                      : (pool_info){.path = g_canonicalize_filename(file, NULL)};
    given.name = label;
    given.build = catalog->builds->pdata[0];
    pool_info *pool = describe(catalog, given, file);
    require_free_name(catalog, pool->name, file);
    g_autofree char *what = g_strconcat("the plug-in ", file, NULL);
    g_auto(GStrv) files = bytes_list_from_json(json_object_get(pool->description, "files"));
    pool->plugin_digest = inputs_add_files(&catalog->inputs, what, (const char *const *)files);
    g_ptr_array_add(catalog->plugins, pool);
}

pool_catalog *catalog_new(char **plugins, char **builds) {
    pool_catalog *self = g_new(pool_catalog, 1);
    *self = (pool_catalog){inputs_new(), g_ptr_array_new_with_free_func(build_free),
                           g_ptr_array_new(), g_ptr_array_new_with_free_func(pool_free),
                           plugins && g_strv_length(plugins) > 1};
    g_ptr_array_add(self->builds, build_open(NULL, NULL, &self->inputs));
    for (; builds && *builds; builds++) {
        const char *prefix = *builds;
        g_autofree char *label = take_label(self, &prefix);
        if (!label)
            refuse("--build %s: write it as LABEL=PREFIX, such as old=/opt/arpool", prefix);
        g_ptr_array_add(self->builds, build_open(label, prefix, &self->inputs));
    }
    for (; plugins && *plugins; plugins++)
        add_plugin(self, *plugins);
    return self;
}

void catalog_free(pool_catalog *catalog) {
    inputs_clear(&catalog->inputs);
    g_ptr_array_unref(catalog->builds);
    g_ptr_array_unref(catalog->plugins);
    g_ptr_array_unref(catalog->pools);
    g_free(catalog);
}

/* What catalog_select is in the middle of. */
typedef struct {
    pool_catalog *catalog;
    const char *origin;
    GPtrArray *chosen, *unbuilt;
} selection;

static void report_unknown(const selection *self, const build *from, const char *name) {
    if (g_strv_contains(optional_peers, name) && self->unbuilt) {
        g_ptr_array_add(self->unbuilt, g_strjoin("@", name, from->label, NULL));
        return;
    }
    if (g_strv_contains(optional_peers, name))
        refuse("%s: this build has no '%s'; install its development package and build again",
               self->origin, name);
    g_autoptr(GStrvBuilder) known = g_strv_builder_new();
    g_strv_builder_addv(known, (const char **)shipped_names(from));
    for (guint i = 0; i < self->catalog->plugins->len; i++)
        g_strv_builder_add(known, ((pool_info *)self->catalog->plugins->pdata[i])->name);
    refuse("%s: %s", self->origin,
           describe_unknown("pool", name, (const char *const *)g_strv_builder_end(known)));
}

/* Each KEY=VALUE after the name fixes an axis, or else is a setting of the pool's own. */
static void take_settings(pool_info *pool, char **settings, const char *origin) {
    GString *own = g_string_new(NULL);
    for (; *settings; settings++) {
        g_auto(GStrv) sides = g_strsplit(*settings, "=", 2);
        axis fixed =
            *sides && sides[1] ? axis_with_key(g_strdelimit(sides[0], "_", '-')) : AXIS_COUNT;
        if (fixed == AXIS_COUNT)
            g_string_append_printf(own, "%s%s", own->len ? ":" : "", *settings);
        else if (pool->fixed.of[fixed])
            refuse("%s: %s is given twice", origin, sides[0]);
        else
            pool->fixed.of[fixed] = axis_parse(fixed, sides[1], origin);
    }
    pool->settings = g_string_free(own, FALSE);
}

/* `wanted` is like "dedup:look-back=1", of this build or of a plug-in. */
static void choose_from(selection *self, const build *from, const char *wanted) {
    g_autofree char *folded = g_ascii_strdown(wanted, -1);
    g_auto(GStrv) parts = g_strsplit(folded, ":", -1);
    const pool_info *plugin = *parts ? find(self->catalog->plugins, parts[0]) : NULL;
    from = plugin ? self->catalog->builds->pdata[0] : from;
    pool_info pool = {.build = from, .plugin_digest = plugin ? plugin->plugin_digest : NULL};
    g_autofree char *base =
        g_strconcat(plugin ? plugin->name : parts[0], strchr(folded, ':'), NULL);
    g_autofree char *name = g_strjoin("@", base, pool.build->label, NULL);
    g_autofree char *origin = g_strdup_printf("%s: %s", self->origin, wanted);
    if (find(self->catalog->pools, name)) {
        add_once(self->chosen, find(self->catalog->pools, name));
    } else if ((pool.path = plugin ? g_strdup(plugin->path) : shipped_path(from, parts[0] ?: ""))) {
        pool.name = g_steal_pointer(&name);
        pool.inline_flag = plugin ? plugin->inline_flag : shipped_inline_flag(from, parts[0]);
        pool.has_layouts = plugin && plugin->has_layouts;
        take_settings(&pool, parts + 1, origin);
        add_once(self->chosen, describe(self->catalog, pool, origin));
    } else {
        report_unknown(self, from, parts[0] ?: "");
    }
}

static void choose_list(selection *self, const build *from, const char *wanted) {
    g_auto(GStrv) names =
        g_ascii_strcasecmp(wanted, "all") == 0 ? shipped_names(from) : g_strsplit(wanted, ",", -1);
    for (char **name = names; *name; name++)
        choose_from(self, from, *name);
}

/* A name without a label is taken from each --build, and from this one if there is only one other.
 */
static void choose_item(selection *self, const char *item) {
    const GPtrArray *builds = self->catalog->builds;
    const char *at = strrchr(item, '@');
    g_autofree char *name = g_strndup(item, at ? (size_t)(at - item) : 0);
    const build *labelled = find_build(self->catalog, at ? at + 1 : item);
    if (find(self->catalog->plugins, item))
        add_once(self->chosen, find(self->catalog->plugins, item));
    else if (labelled)
        choose_list(self, labelled, at ? name : DEFAULT_POOLS);
    else
        for (guint i = builds->len > 2; i < builds->len; i++)
            choose_list(self, builds->pdata[i], item);
}

pool_info *catalog_recorded(pool_catalog *catalog, const char *name, const char *allocator) {
    pool_info pool = {.build = catalog->builds->pdata[0], .is_recorded = true};
    if (!(pool.path = shipped_path(pool.build, name)))
        return NULL;
    pool.name = g_strconcat(name, ":as-recorded", NULL);
    pool.settings = g_strdup("");
    pool.fixed.of[AXIS_BINDING] = axis_value(AXIS_BINDING, "call");
    pool.fixed.of[AXIS_COUNTING] = axis_value(AXIS_COUNTING, "atomic");
    pool.fixed.of[AXIS_ALLOCATOR] = axis_value(AXIS_ALLOCATOR, allocator);
    return describe(catalog, pool, name);
}

pool_info *catalog_configure(pool_catalog *catalog, const pool_info *pool, const char *setting,
                             long value, char **failure) {
    const char *label = pool->build->label;
    int own_length = (int)(strlen(pool->name) - (label ? strlen(label) + 1 : 0));
    g_autofree char *name = g_strdup_printf("%.*s:%s=%ld%s", own_length, pool->name, setting, value,
                                            pool->name + own_length);
    if (find(catalog->pools, name))
        return find(catalog->pools, name);
    const char *earlier = pool->settings ?: "";
    pool_info copy = *pool;
    copy.name = g_steal_pointer(&name);
    copy.path = g_strdup(pool->path);
    copy.settings = g_strdup_printf("%s%s%s=%ld", earlier, *earlier ? ":" : "", setting, value);
    return try_describe(catalog, copy, failure);
}

GPtrArray *catalog_select(pool_catalog *catalog, const char *list, const char *origin,
                          GPtrArray *unbuilt) {
    selection self = {catalog, origin, g_ptr_array_new(), unbuilt};
    /* A plug-in's own name may hold a comma. */
    g_auto(GStrv) items =
        list ? list_split(list, find(catalog->plugins, list) ? "" : ",;\t", origin) : NULL;
    for (char **item = items; item && *item; item++)
        choose_item(&self, *item);
    for (guint i = 0; i < self.chosen->len; i++)
        if (((pool_info *)self.chosen->pdata[i])->plugin_digest)
            return self.chosen;
    g_ptr_array_extend(self.chosen, catalog->plugins, NULL, NULL);
    return self.chosen;
}
