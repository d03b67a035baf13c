#include "harness/sample/module.h"

#include "harness/process/child.h"
#include "harness/support/values.h"

#include <dlfcn.h>
#include <link.h>

enum { LONGEST_NAME = 100 };

static bool is_printable(const char *name) {
    if (!name || !*name || strlen(name) > LONGEST_NAME || !g_utf8_validate(name, -1, NULL))
        return false;
    for (const char *each = name; *each; each = g_utf8_next_char(each))
        if (g_unichar_iscntrl(g_utf8_get_char(each)))
            return false;
    return !g_ascii_isspace(*name) && !g_ascii_isspace(name[strlen(name) - 1]);
}

static void validate(const arpool_plugin *pool) {
    if (!pool)
        child_fail("it does not define arpool_plugin_entry");
    if (pool->abi != ARPOOL_PLUGIN_ABI)
        child_fail("its ABI version is %u and poolbench's is %u; set .abi = ARPOOL_PLUGIN_ABI and "
                   "rebuild it",
                   pool->abi, ARPOOL_PLUGIN_ABI);
    if (!is_printable(pool->name))
        child_fail("its .name must be 1 to %d bytes of UTF-8 on one line, with no space at either "
                   "end",
                   LONGEST_NAME);
    const char *missing = !pool->push          ? "push"
                          : !pool->autorelease ? "autorelease"
                          : !pool->pop         ? "pop"
                                               : NULL;
    if (missing)
        child_fail("its arpool_plugin_entry has no .%s", missing);
    if (!pool->allocate != !pool->deallocate)
        child_fail("it needs both .allocate and .deallocate, or neither");
    if (pool->promises & (ARPOOL_PROMISE_NO_STORAGE | ARPOOL_PROMISE_REUSES_MEMORY) &&
        !pool->allocate)
        child_fail("its promises about memory need .allocate");
    bool is_bounded = pool->promises & ARPOOL_PROMISE_BOUNDED_PAUSE;
    if ((is_bounded || pool->uses_helper_threads) && !pool->catch_up)
        child_fail("a pool with a bounded pause or helper threads needs .catch_up");
    if (is_bounded && !pool->max_releases)
        child_fail("ARPOOL_PROMISE_BOUNDED_PAUSE needs .max_releases");
    if (pool->catch_up && pool->promises & ARPOOL_PROMISE_NEWEST_FIRST)
        child_fail("a pool with .catch_up cannot promise ARPOOL_PROMISE_NEWEST_FIRST");
}

static void configure(const arpool_plugin *pool, const char *settings) {
    g_auto(GStrv) each = g_strsplit(settings, ":", -1);
    for (char **setting = each; *setting; setting++) {
        g_auto(GStrv) sides = g_strsplit(*setting, "=", 2);
        gint64 value;
        if (g_strv_length(sides) != 2 ||
            !g_ascii_string_to_signed(sides[1], 10, LONG_MIN, LONG_MAX, &value, NULL))
            child_fail("'%s' is not SETTING=NUMBER", *setting);
        const char *fault =
            pool->configure ? pool->configure(sides[0], value) : "it has no settings";
        if (fault)
            child_fail("cannot set %s: %s", *setting, fault);
    }
}

static void *load(const char *path) {
    void *library = dlopen(path, RTLD_NOW);
    if (!library)
        child_fail("it cannot be loaded: %s. If it was built for another release, rebuild it",
                   dlerror());
    return library;
}

static const workload_binding *binding_in(void *library) {
    const workload_binding *binding = dlsym(library, "poolbench_binding");
    if (binding && !g_str_equal(binding->version, POOLBENCH_VERSION))
        child_fail("it holds the workloads of poolbench %s; rebuild it", binding->version);
    return binding;
}

const workload_binding *module_open_binding(const char *path) {
    return binding_in(load(path));
}

pool_module module_open(const char *path, const char *settings) {
    pool_module module = {.library = load(path)};
    module.binding = binding_in(module.library);
    module.pool =
        module.binding ? module.binding->pool : dlsym(module.library, "arpool_plugin_entry");
    validate(module.pool);
    configure(module.pool, settings);
    return module;
}

json_t *module_files(pool_module module) {
    json_t *files = json_array();
    struct link_map *each = NULL;
    for (dlinfo(module.library, RTLD_DI_LINKMAP, &each); each; each = each->l_next)
        json_array_append_new(files, bytes_to_json(each->l_name));
    return files;
}
