#include "harness/plan/pools.h"

#include "harness/results/row.h"
#include "harness/support/message.h"
#include "harness/support/paths.h"
#include "harness/support/values.h"

#include <errno.h>
#include <unistd.h>

enum { DESCRIBE_SECONDS = 10 };

/* These need a library that a build may lack. */
static const char *const optional_peers[] = {"gnustep", "talloc", "apr", NULL};

struct pool_catalog {
    GStrv shipped;
    GPtrArray *pools; /* those described so far: a pool costs a process only when it is wanted */
};

child_job pool_job(const pool_info *pool, const char *command, double timeout) {
    return (child_job){command, pool->path, pool->settings, .timeout = timeout};
}

static void pool_free(void *data) {
    pool_info *pool = data;
    g_free(pool->name);
    g_free(pool->summary);
    g_free(pool->path);
    g_free(pool->settings);
    json_decref(pool->inline_workloads);
    g_free(pool);
}

static pool_info *describe(const char *label, const char *path, const char *settings,
                           bool outside) {
    pool_info *pool = g_new(pool_info, 1);
    *pool = (pool_info){.path = g_canonicalize_filename(path, NULL),
                        .settings = g_strdup(settings),
                        .outside = outside};
    child_job job = pool_job(pool, "describe-pool", DESCRIBE_SECONDS);
    g_auto(child_result) result = child_run(&job);
    if (result.failure)
        refuse("%s: %s", label,
               result.failure +
                   (g_str_has_prefix(result.failure, "failed: ") ? strlen("failed: ") : 0));

    const char *name, *summary;
    json_unpack(result.reply, "{ss ss si si si sO}", "name", &name, "summary", &summary, "promises",
                &pool->promises, "max_depth", &pool->max_depth, "typical_ns", &pool->typical_ns,
                "inline", &pool->inline_workloads);
    pool->name = g_strjoin(":", name, settings, NULL);
    pool->summary = g_strdup(summary);
    return pool;
}

static pool_info *find(const pool_catalog *catalog, const char *name) {
    for (guint i = 0; i < catalog->pools->len; i++) {
        pool_info *pool = catalog->pools->pdata[i];
        if (g_ascii_strcasecmp(pool->name, name) == 0)
            return pool;
    }
    return NULL;
}

static void add_plugin(pool_catalog *catalog, const char *file) {
    if (access(file, R_OK) != 0)
        refuse("cannot read the plug-in %s: %s", file, g_strerror(errno));
    pool_info *pool = describe(file, file, NULL, true), *twin = find(catalog, pool->name);
    g_autofree char *folded = g_ascii_strdown(pool->name, -1);
    if (twin || g_strv_contains((const char *const *)catalog->shipped, folded) ||
        g_str_equal(folded, "all") || is_floor(folded))
        refuse("%s: the name '%s' is already taken by %s; give it another .name", file, pool->name,
               twin ? twin->path : "one of poolbench's own pools");
    g_ptr_array_add(catalog->pools, pool);
}

pool_catalog *catalog_new(char **plugin_files) {
    g_autofree char *folder = module_path("pools");
    pool_catalog *catalog = g_new(pool_catalog, 1);
    *catalog =
        (pool_catalog){names_in_folder(folder, ".so"), g_ptr_array_new_with_free_func(pool_free)};
    for (char **file = plugin_files; file && *file; file++)
        add_plugin(catalog, *file);
    return catalog;
}

void catalog_free(pool_catalog *catalog) {
    g_strfreev(catalog->shipped);
    g_ptr_array_unref(catalog->pools);
    g_free(catalog);
}

static G_NORETURN void refuse_unknown(const pool_catalog *catalog, const char *name,
                                      const char *origin) {
    if (g_strv_contains(optional_peers, name))
        refuse("%s: this build has no '%s'; install its development package and build again",
               origin, name);
    g_autoptr(GStrvBuilder) known = g_strv_builder_new();
    g_strv_builder_addv(known, (const char **)catalog->shipped);
    for (guint i = 0; i < catalog->pools->len; i++) {
        const pool_info *pool = catalog->pools->pdata[i];
        if (pool->outside && !pool->settings)
            g_strv_builder_add(known, pool->name);
    }
    refuse("%s: %s", origin,
           describe_unknown("pool", name, (const char *const *)g_strv_builder_end(known)));
}

static pool_info *resolve(pool_catalog *catalog, const char *wanted, const char *origin) {
    pool_info *pool = find(catalog, wanted);
    if (pool)
        return pool;
    g_autofree char *folded = g_ascii_strdown(wanted, -1);
    g_auto(GStrv) parts = g_strsplit(folded, ":", 2);
    const pool_info *plain = find(catalog, parts[0]);
    if (!plain && !g_strv_contains((const char *const *)catalog->shipped, parts[0]))
        refuse_unknown(catalog, parts[0], origin);

    g_autofree char *file = g_strdup_printf("pools/%s.so", parts[0]);
    g_autofree char *path = plain ? g_strdup(plain->path) : module_path(file);
    g_autofree char *label = g_strdup_printf("%s: %s", origin, wanted);
    pool = describe(label, path, parts[1], plain && plain->outside);
    g_ptr_array_add(catalog->pools, pool);
    return pool;
}

static void add_once(GPtrArray *pools, pool_info *pool) {
    if (!g_ptr_array_find(pools, pool, NULL))
        g_ptr_array_add(pools, pool);
}

static void add_plugins_unless_named(const pool_catalog *catalog, GPtrArray *chosen) {
    for (guint i = 0; i < chosen->len; i++)
        if (((pool_info *)chosen->pdata[i])->outside)
            return;
    for (guint i = 0; i < catalog->pools->len; i++) {
        pool_info *pool = catalog->pools->pdata[i];
        if (pool->outside && !pool->settings)
            g_ptr_array_add(chosen, pool);
    }
}

GPtrArray *catalog_select(pool_catalog *catalog, const char *list, const char *origin,
                          GPtrArray *unbuilt) {
    GPtrArray *chosen = g_ptr_array_new();
    /* A plug-in's own name may hold a comma. */
    g_auto(GStrv) names = list ? list_split(list, find(catalog, list) ? "" : ",;\t", origin) : NULL;
    for (char **name = names; name && *name; name++) {
        if (g_ascii_strcasecmp(*name, "all") == 0)
            for (char **each = catalog->shipped; *each; each++)
                add_once(chosen, resolve(catalog, *each, origin));
        else if (unbuilt && g_strv_contains(optional_peers, *name) && !find(catalog, *name) &&
                 !g_strv_contains((const char *const *)catalog->shipped, *name))
            g_ptr_array_add(unbuilt, g_strdup(*name));
        else
            add_once(chosen, resolve(catalog, *name, origin));
    }
    add_plugins_unless_named(catalog, chosen);
    return chosen;
}
