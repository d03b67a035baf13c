/* The pools that a command can use: those that poolbench comes with, and the user's plug-ins. */
#pragma once

#include "harness/process/child.h"

typedef struct {
    char *name; /* with any settings, as in "dedup:look-back=1" */
    char *summary, *path, *settings;
    unsigned promises, max_depth, typical_ns;
    json_t *inline_workloads; /* an object with their names as keys */
    bool outside;             /* came by --plugin */
} pool_info;

typedef struct pool_catalog pool_catalog;

/* Refuses a plug-in that cannot be used, or whose name is taken. `plugin_files` may be null. */
pool_catalog *catalog_new(char **plugin_files);
void catalog_free(pool_catalog *catalog);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(pool_catalog, catalog_free)

/* The pools in a list such as "baseline,dedup:look-back=1", where "all" is every shipped one. The
 * plug-ins follow, unless the list names some of them itself. The list may be null. The catalog
 * owns the pools.
 *
 * Refuses an unknown name, saying `origin`. The name of a peer that this build lacks goes into
 * `unbuilt` if that is given, and is refused if not. */
GPtrArray *catalog_select(pool_catalog *catalog, const char *list, const char *origin,
                          GPtrArray *unbuilt);

/* A job for this pool, to be completed by the caller. */
child_job pool_job(const pool_info *pool, const char *command, double timeout);
