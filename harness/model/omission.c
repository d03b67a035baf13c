#include "harness/model/omission.h"

#include "harness/support/values.h"

enum { LONGEST_PLACES = 200 };

GArray *omissions_new(void) {
    return g_array_new(FALSE, FALSE, sizeof(omission));
}

void omissions_add(GArray *list, omission added) {
    added.reason = g_intern_string(added.reason);
    for (guint i = list->len; i-- > 0;) {
        const omission *each = &g_array_index(list, omission, i);
        if (each->reason == added.reason && memcmp(&each->where, &added.where, sizeof(setup)) == 0)
            return;
    }
    g_array_append_val(list, added);
}

json_t *omissions_to_json(const GArray *list) {
    json_t *array = json_array();
    for (guint i = 0; i < list->len; i++) {
        const omission *each = &g_array_index(list, omission, i);
        json_t *entry = json_pack("{ss ss ss ss sb}", "impl", "", "workload", "", "params", "",
                                  "reason", each->reason, "broke_rule", each->broke_rule);
        json_object_update_new(entry, setup_to_json(&each->where));
        json_array_append_new(array, entry);
    }
    return array;
}

void omissions_add_json(GArray *list, const json_t *array) {
    for (size_t i = 0; i < json_array_size(array); i++) {
        const json_t *entry = json_array_get(array, i);
        omissions_add(list, (omission){setup_from_json(entry), member_text(entry, "reason"),
                                       json_is_true(json_object_get(entry, "broke_rule"))});
    }
}

static bool same_line(const omission *a, const omission *b) {
    return a->reason == b->reason &&
           !(setup_differences(&a->where, &b->where) & axes_with(AXIS_OF_CONTENDER));
}

static void append_place(GString *places, const omission *each) {
    g_autofree char *place = setup_describe(&each->where, ~axes_with(AXIS_CONDITION));
    if (*place && places->len < LONGEST_PLACES)
        g_string_append_printf(places, "%s%s", places->len ? "; " : " on ", place);
    else if (*place && !g_str_has_suffix(places->str, "..."))
        g_string_append(places, " ...");
}

GStrv omissions_describe(const GArray *list, bool (*is_shown)(const omission *, const void *),
                         const void *data) {
    g_autoptr(GStrvBuilder) lines = g_strv_builder_new();
    bool *described = g_new0(bool, list->len);
    for (guint i = 0; i < list->len; i++) {
        if (described[i])
            continue;
        const omission *first = &g_array_index(list, omission, i);
        g_autoptr(GString) places = g_string_new(NULL);
        for (guint j = i; j < list->len; j++) {
            const omission *each = &g_array_index(list, omission, j);
            if (!same_line(first, each))
                continue;
            described[j] = true;
            if (!is_shown || !is_shown(each, data))
                append_place(places, each);
        }
        const char *binding = first->where.of[AXIS_BINDING];
        g_autofree char *line =
            g_strdup_printf("%s%s%s%s: %s", first->where.of[AXIS_IMPL] ?: "every pool",
                            binding ? "/" : "", binding ?: "", places->str, first->reason);
        g_strv_builder_add(lines, line);
    }
    g_free(described);
    return g_strv_builder_end(lines);
}
