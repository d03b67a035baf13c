#include "harness/plan/layouts.h"

#include <glib.h>

/* The last copy is followed by a note of the original's build id, which survives installing. */
bool layouts_are_current(const char *folder, const char *original) {
    g_autofree char *note = g_strdup_printf("%s/layouts/%s.id", folder, basename(original));
    g_autofree char *id = NULL, *contents = NULL;
    gsize id_length, length;
    return g_file_get_contents(note, &id, &id_length, NULL) && id_length &&
           g_file_get_contents(original, &contents, &length, NULL) &&
           memmem(contents, length, id, id_length);
}

char *layouts_copy(const char *original, unsigned number) {
    g_autofree char *folder = g_path_get_dirname(original);
    return g_strdup_printf("%s/layouts/%u/%s", folder, number % CODE_LAYOUTS, basename(original));
}
