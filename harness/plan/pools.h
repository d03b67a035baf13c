/* The pools that a command can use: those of this and other builds, and the user's plug-ins. */
#pragma once

#include "harness/model/setup.h"
#include "harness/plan/build.h"
#include "harness/process/job.h"

#define DEFAULT_POOLS "baseline,dedup,protected,guarded,flat"

typedef struct {
    char *name; /* in full, as in "dedup:look-back=1:counting=atomic@old" */
    char *path, *settings;
    const build *build;
    const char *plugin_digest; /* null unless it came by --plugin */
    const char *inline_flag;   /* has the compiler inline it into a workload; null if none can */
    setup fixed;               /* the axes that its name fixes */

    const char *summary;
    unsigned max_depth, typical_ns;
    bool is_floor, inline_only, has_stacks;
    bool releases_later, uses_helper_threads, allocates;
    bool is_recorded;         /* it stands for what a recorded program used */
    bool has_layouts;         /* copies with their code elsewhere */
    json_t *inline_workloads; /* an object with their names as keys */
    json_t *description;
} pool_info;

typedef struct {
    inputs inputs;
    GPtrArray *builds;  /* this one first */
    GPtrArray *plugins; /* of pool_info */
    GPtrArray *pools;   /* those described so far: a pool costs a process only when it is wanted */
    bool labelled;      /* there are several plug-ins, and each has a label */
} pool_catalog;

/* From --plugin [LABEL=]FILE and --build LABEL=PREFIX; either list may be null. Refuses one that
 * cannot be used, or whose name is taken. */
pool_catalog *catalog_new(char **plugins, char **builds);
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

/* What a recorded program ran on: that pool, called, with atomic counts and that allocator. Null if
 * this build lacks the pool. */
pool_info *catalog_recorded(pool_catalog *catalog, const char *name, const char *allocator);

/* The pool with one more setting. If it refuses that, null, and `failure` says why; free it. */
pool_info *catalog_configure(pool_catalog *catalog, const pool_info *pool, const char *setting,
                             long value, char **failure);

/* A job for this pool, to be completed by the caller. */
job pool_job(const pool_info *pool, const char *command);
