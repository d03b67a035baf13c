#include "harness/support/paths.h"

#include "harness/support/message.h"

char *program_path(void) {
    GError *error = NULL;
    char *path = g_file_read_link("/proc/self/exe", &error);
    if (!path)
        refuse("cannot find my own files: %s", error->message);
    return path;
}

static char *beside_program(const char *folder, const char *name) {
    g_autofree char *program = program_path();
    g_autofree char *bin = g_path_get_dirname(program);
    g_autofree char *relative = g_build_filename(folder, name, NULL);
    return g_canonicalize_filename(relative, bin);
}

char *module_path(const char *name) {
    return beside_program(MODULE_DIR, name);
}

char *data_path(const char *name) {
    return beside_program(DATA_DIR, name);
}

char *header_folder(void) {
    return beside_program(HEADER_DIR, ".");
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
