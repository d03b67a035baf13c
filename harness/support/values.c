#include "harness/support/values.h"

#include "harness/support/message.h"

enum { MAX_ITEMS = 10000 };

GStrv list_split(const char *list, const char *separators, const char *origin) {
    g_auto(GStrv) pieces = g_strsplit_set(list, separators, -1);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (char **piece = pieces; *piece; piece++)
        if (*g_strstrip(*piece))
            g_strv_builder_add(builder, *piece);
    GStrv items = g_strv_builder_end(builder);
    if (!*items)
        refuse("%s has no value", origin);
    if (g_strv_length(items) > MAX_ITEMS)
        refuse("%s has more than %d values", origin, MAX_ITEMS);
    return items;
}

long whole_number(const char *text, long min, long max, const char *origin) {
    size_t digits = strspn(text, "0123456789");
    const char *suffix = text + digits;
    long scale = !*suffix                           ? 1
                 : !g_ascii_strcasecmp(suffix, "k") ? 1000
                 : !g_ascii_strcasecmp(suffix, "m") ? 1000000
                                                    : 0;
    if (!digits || !scale)
        refuse("%s: '%s' is not a whole number from %ld to %ld", origin, text, min, max);
    if (digits > 1 && *text == '0')
        refuse("%s: '%s' looks like part of a number; write thousands as 100000 or 100k", origin,
               text);
    guint64 number = g_ascii_strtoull(text, NULL, 10);
    if (number > (guint64)(max / scale) || (long)number * scale < min)
        refuse("%s: %s is out of range; it must be from %ld to %ld", origin, text, min, max);
    return (long)number * scale;
}

double real_number(const char *text, double min, double max, const char *unit, const char *origin) {
    g_autofree char *with_point = g_strdelimit(g_strdup(text), ",", '.');
    char *end;
    double number = g_ascii_strtod(with_point, &end);
    if (end == with_point || *end || !(number >= min && number <= max))
        refuse("%s: '%s' is not a number of %s from %g to %g", origin, text, unit, min, max);
    return number;
}

unsigned keyword_set(const char *list, const char *kind, const char *const *known,
                     const char *origin) {
    g_auto(GStrv) items = list_split(list, LIST_SEPARATORS, origin);
    unsigned set = 0;
    for (char **item = items; *item; item++)
        set |= 1U << choose(kind, *item, known, origin);
    return set;
}

bool is_plain_name(const char *name) {
    return g_regex_match_simple("\\A[a-z][a-z0-9_-]{0,99}\\z", name, G_REGEX_RAW, 0);
}

void add_once(GPtrArray *values, const void *value) {
    if (!g_ptr_array_find(values, value, NULL))
        g_ptr_array_add(values, (void *)value);
}

const char *member_text(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key)) ?: "";
}

double member_number(const json_t *object, const char *key) {
    return json_number_value(json_object_get(object, key));
}

json_t *bytes_to_json(const char *bytes) {
    g_autofree char *escaped = g_uri_escape_string(bytes, "/:,;=@+ ", TRUE);
    return json_string(escaped);
}

char *bytes_from_json(const json_t *text) {
    return g_uri_unescape_string(json_string_value(text) ?: "", NULL) ?: g_strdup("");
}

GStrv bytes_list_from_json(const json_t *array) {
    GStrv list = g_new0(char *, json_array_size(array) + 1);
    for (size_t i = 0; i < json_array_size(array); i++)
        list[i] = bytes_from_json(json_array_get(array, i));
    return list;
}
