#include "harness/analysis/lineup.h"

#include "harness/results/details.h"

static int order_pointers(const void *a, const void *b) {
    return contender_order(*(contender *const *)a, *(contender *const *)b);
}

static int order_keys(const void *a, const void *b) {
    return contender_order(a, b);
}

static gboolean add_key(void *key, void *value G_GNUC_UNUSED, void *lineup) {
    g_ptr_array_add(lineup, key);
    return FALSE;
}

GPtrArray *lineup_of(const dataset *results) {
    g_autoptr(GTree) seen = g_tree_new(order_keys);
    for (guint i = 0; i < results->scenarios->len; i++) {
        const GPtrArray *contenders = ((scenario *)results->scenarios->pdata[i])->contenders;
        for (guint j = 0; j < contenders->len; j++)
            g_tree_insert(seen, contenders->pdata[j], NULL);
    }
    GPtrArray *lineup = g_ptr_array_new();
    g_tree_foreach(seen, add_key, lineup);
    return lineup;
}

const contender *lineup_find(const scenario *self, const contender *like) {
    const contender **found =
        bsearch(&like, self->contenders->pdata, self->contenders->len, sizeof like, order_pointers);
    return found ? *found : NULL;
}

json_t *lineup_left_out(const dataset *results) {
    json_t *entries = json_array();
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, free, NULL);
    for (size_t i = 0; i < json_array_size(results->details); i++) {
        const json_t *listed = json_object_get(json_array_get(results->details, i), "left_out");
        for (size_t j = 0; j < json_array_size(listed); j++) {
            json_t *entry = json_array_get(listed, j);
            if (json_is_object(entry) && g_hash_table_add(seen, json_dumps(entry, JSON_SORT_KEYS)))
                json_array_append(entries, entry);
        }
    }
    return entries;
}

/* An entry that names no workload or no parameters stands for all. */
static bool covers(const json_t *entry, const char *key, const char *value) {
    const char *named = details_text(entry, key);
    return !*named || g_ascii_strcasecmp(named, value) == 0;
}

bool lineup_explains(const json_t *entry, const scenario *self) {
    if (!covers(entry, "workload", self->workload) || !covers(entry, "params", self->params))
        return false;
    const char *impl = details_text(entry, "impl");
    for (guint i = 0; i < self->contenders->len; i++)
        if (g_ascii_strcasecmp(((contender *)self->contenders->pdata[i])->impl, impl) == 0)
            return false;
    return true;
}
