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
