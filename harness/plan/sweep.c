#include "harness/plan/sweep.h"

#include "harness/support/message.h"
#include "harness/support/values.h"

#define UNKNOWN_SETTING "no-such-setting"

enum { MAX_SWEPT_POOLS = 1000 };

static bool is_fixed(const pool_info *pool, const char *name) {
    g_autofree char *settings = g_strconcat(":", pool->settings, NULL),
                    *wanted = g_strconcat(":", name, "=", NULL);
    return strstr(settings, wanted);
}

/* A pool does not list its settings. It lacks one that it refuses in the words that it has for a
 * name that no pool knows. */
static bool lacks_setting(pool_catalog *catalog, const pool_info *pool, const char *name,
                          long value, const char *refusal) {
    g_autofree char *failure = NULL;
    catalog_configure(catalog, pool, UNKNOWN_SETTING, value, &failure);
    g_autoptr(GString) expected = g_string_new(failure);
    g_string_replace(expected, UNKNOWN_SETTING, name, 0);
    return g_str_equal(expected->str, refusal);
}

/* Appends the pool's copies. False if it lacks the setting. */
static bool add_copies(pool_catalog *catalog, const pool_info *pool, const char *name,
                       const setting *values, GPtrArray *swept) {
    g_auto(GStrv) items = list_split(values->value, LIST_SEPARATORS, values->origin);
    g_autofree char *refusal = NULL;
    bool has_it = false;
    for (char **item = items; *item; item++) {
        bool is_negative = **item == '-';
        long value = whole_number(*item + is_negative, 0, LONG_MAX, values->origin);
        value = is_negative ? -value : value;
        g_autofree char *failure = NULL;
        pool_info *copy = catalog_configure(catalog, pool, name, value, &failure);
        if (copy)
            add_once(swept, copy);
        if (swept->len > MAX_SWEPT_POOLS)
            refuse("%s makes more than %d pools; give it fewer values", values->origin,
                   MAX_SWEPT_POOLS);
        has_it |= copy || (!refusal && !lacks_setting(catalog, pool, name, value, failure));
        refusal = refusal ?: g_steal_pointer(&failure);
    }
    if (has_it && refusal)
        refuse("%s: %s: %s", values->origin, pool->name, refusal);
    return has_it;
}

bool sweep_pools(pool_catalog *catalog, GPtrArray *pools, const char *name, const setting *values) {
    g_autoptr(GPtrArray) before = g_ptr_array_copy(pools, NULL, NULL);
    g_ptr_array_set_size(pools, 0);
    bool any_has_it = false;
    for (guint i = 0; i < before->len; i++) {
        const pool_info *pool = before->pdata[i];
        if (!is_fixed(pool, name) && add_copies(catalog, pool, name, values, pools))
            any_has_it = true;
        else
            add_once(pools, pool);
    }
    return any_has_it;
}
