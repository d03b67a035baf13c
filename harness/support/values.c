#include "harness/support/values.h"

#include "harness/support/message.h"

enum { MOST_ITEMS = 10000 };

GStrv list_split(const char *list, const char *separators, const char *origin) {
    g_auto(GStrv) pieces = g_strsplit_set(list, separators, -1);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (char **piece = pieces; *piece; piece++)
        if (*g_strstrip(*piece))
            g_strv_builder_add(builder, *piece);
    GStrv items = g_strv_builder_end(builder);
    if (!*items)
        refuse("%s has no value", origin);
    if (g_strv_length(items) > MOST_ITEMS)
        refuse("%s has more than %d values", origin, MOST_ITEMS);
    return items;
}

long whole_number(const char *text, long least, long most, const char *origin) {
    size_t digits = strspn(text, "0123456789");
    const char *suffix = text + digits;
    long scale = !*suffix                           ? 1
                 : !g_ascii_strcasecmp(suffix, "k") ? 1000
                 : !g_ascii_strcasecmp(suffix, "m") ? 1000000
                                                    : 0;
    if (!digits || !scale)
        refuse("%s: '%s' is not a whole number from %ld to %ld", origin, text, least, most);
    if (digits > 1 && *text == '0')
        refuse("%s: '%s' looks like part of a number; write thousands as 100000 or 100k", origin,
               text);
    guint64 number = g_ascii_strtoull(text, NULL, 10);
    if (number > (guint64)(most / scale) || (long)number * scale < least)
        refuse("%s: %s is out of range; it must be from %ld to %ld", origin, text, least, most);
    return (long)number * scale;
}

double seconds_value(const char *text, double least, double most, const char *origin) {
    g_autofree char *with_point = g_strdelimit(g_strdup(text), ",", '.');
    char *end;
    double seconds = g_ascii_strtod(with_point, &end);
    if (end == with_point || *end || !(seconds >= least && seconds <= most))
        refuse("%s: '%s' is not a number of seconds from %g to %g", origin, text, least, most);
    return seconds;
}

GArray *number_list(const char *list, long least, long most, const char *origin) {
    g_auto(GStrv) items = list_split(list, LIST_SEPARATORS, origin);
    GArray *numbers = g_array_new(FALSE, FALSE, sizeof(long));
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (char **item = items; *item; item++) {
        long number = whole_number(*item, least, most, origin);
        if (g_hash_table_add(seen, (void *)number))
            g_array_append_val(numbers, number);
    }
    return numbers;
}

unsigned keyword_set(const char *list, const char *kind, const char *const *known,
                     const char *origin) {
    g_auto(GStrv) items = list_split(list, LIST_SEPARATORS, origin);
    unsigned set = 0;
    for (char **item = items; *item; item++)
        set |= 1U << choose(kind, *item, known, origin);
    return set;
}

static int by_name(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

GStrv names_in_folder(const char *folder, const char *suffix) {
    GError *error = NULL;
    g_autoptr(GDir) files = g_dir_open(folder, 0, &error);
    if (!files)
        refuse("poolbench is not completely installed: %s", error->message);
    GPtrArray *names = g_ptr_array_new();
    for (const char *file; (file = g_dir_read_name(files));)
        if (g_str_has_suffix(file, suffix))
            g_ptr_array_add(names, g_strndup(file, strlen(file) - strlen(suffix)));
    g_ptr_array_sort(names, by_name);
    g_ptr_array_add(names, NULL);
    return (GStrv)g_ptr_array_free(names, FALSE);
}
