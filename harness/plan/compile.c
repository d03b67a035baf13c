#include "harness/plan/compile.h"

#include "harness/plan/layouts.h"
#include "harness/support/message.h"
#include "harness/support/paths.h"

#include <errno.h>
#include <ftw.h>
#include <gio/gio.h>
#include <glib/gstdio.h>
#include <utime.h>

#define MODULE "module.so"

enum { DAYS_KEPT_UNUSED = 30, KEY_LENGTH = 32 };

bool is_c_file(const char *path) {
    return g_str_has_suffix(path, ".c");
}

char *compile_flag_naming(const char *macro, const char *file) {
    if (g_access(file, R_OK) != 0)
        refuse("cannot read %s: %s", file, g_strerror(errno));
    g_autofree char *path = g_canonicalize_filename(file, NULL);
    if (strpbrk(path, "\"\n"))
        refuse("%s: C cannot include a path with a double quote or a line break; rename it", path);
    return g_strdup_printf("-D%s=\"%s\"", macro, path);
}

/* The compiler, with the flags of every step. */
static GStrvBuilder *new_command(void) {
    g_auto(GStrv) flags = NULL;
    g_shell_parse_argv(MODULE_FLAGS, NULL, &flags, NULL);
    g_autofree char *headers = header_folder(), *data = data_path(".");
    GStrvBuilder *command = g_strv_builder_new();
    g_strv_builder_add(command, C_COMPILER);
    g_strv_builder_addv(command, (const char **)flags);
    g_strv_builder_add_many(command, "-I", headers, "-I", data,
                            "-DPOOLBENCH_VERSION=\"" POOLBENCH_VERSION "\"", NULL);
    return command;
}

static GSubprocess *start(GStrvBuilder *command, GSubprocessFlags flags) {
    GError *error = NULL;
    g_auto(GStrv) words = g_strv_builder_end(command);
    GSubprocess *process = g_subprocess_newv((const char *const *)words, flags, &error);
    if (!process)
        refuse("a C file needs the compiler that built poolbench: %s", error->message);
    return process;
}

static bool succeeds(GSubprocess *started) {
    g_autoptr(GSubprocess) process = started;
    return g_subprocess_wait_check(process, NULL, NULL);
}

static GSubprocess *start_on_unit(const module_recipe *recipe, const char *const *step,
                                  GSubprocessFlags flags) {
    g_autoptr(GStrvBuilder) command = new_command();
    g_autofree char *unit = data_path(recipe->unit);
    g_strv_builder_addv(command, (const char **)recipe->flags);
    g_strv_builder_addv(command, (const char **)step);
    g_strv_builder_add_many(command, "-x", "c", unit, NULL);
    return start(command, flags);
}

static void add_library_folder(GStrvBuilder *command, const char *folder) {
    g_strv_builder_add_many(command, "-L", folder, "-Xlinker", "-rpath", "-Xlinker", folder, NULL);
}

static GStrv link_flags(const module_recipe *recipe) {
    g_autoptr(GStrvBuilder) flags = g_strv_builder_new();
    g_autofree char *own = module_path("..");
    add_library_folder(flags, own);
    g_strv_builder_add_many(flags, "-shared", "-Wl,--enable-new-dtags,--as-needed", "-larpool-uv",
                            "-larpool-scopes", "-larpool-blocks", "-larpool", "-lm", NULL);
    for (const char *const *each = recipe->libraries; each && *each; each++) {
        g_autofree char *folder = g_path_get_dirname(*each);
        if (g_path_is_absolute(*each)) {
            add_library_folder(flags, folder);
            g_strv_builder_add(flags,
                               "-Wl,--no-as-needed"); /* it may be there for its constructors */
        }
        g_strv_builder_add(flags, *each);
    }
    return g_strv_builder_end(flags);
}

/* A digest of all that decides the module. The preprocessor's output covers every header, and with
 * -dD the compiler's version. If it fails, compiling will say why. */
static char *cache_key(const module_recipe *recipe, GStrv linking) {
    g_autoptr(GSubprocess) process =
        start_on_unit(recipe, (const char *[]){"-E", "-dD", NULL},
                      G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_MERGE);
    g_autoptr(GBytes) output = NULL;
    GError *error = NULL;
    if (!g_subprocess_communicate(process, NULL, NULL, &output, NULL, &error))
        refuse("cannot compile %s: %s", recipe->what, error->message);
    g_autofree char *code = g_compute_checksum_for_bytes(G_CHECKSUM_MD5, output),
                    *flags = g_strjoinv(" ", linking),
                    *all = g_strjoin(" ", code, MODULE_FLAGS, flags, NULL);
    return g_compute_checksum_for_string(G_CHECKSUM_MD5, all, -1);
}

/* `layout` is negative for the original. */
static GSubprocess *start_link(const char *object, const char *module, int layout, GStrv linking) {
    g_autoptr(GStrvBuilder) command = new_command();
    g_autofree char *output = layout < 0 ? g_strdup(module) : layouts_copy(module, layout),
                    *folder = g_path_get_dirname(output),
                    *number = g_strdup_printf("-DLAYOUT=%d", layout),
                    *padding = data_path("workloads/support/padding.c");
    g_mkdir_with_parents(folder, 0777);
    if (layout >= 0)
        g_strv_builder_add_many(command, number, padding, NULL);
    g_strv_builder_add_many(command, object, "-o", output, NULL);
    g_strv_builder_addv(command, (const char **)linking);
    return start(command, G_SUBPROCESS_FLAGS_NONE);
}

static bool build_in(const char *folder, const module_recipe *recipe, GStrv linking) {
    g_autofree char *object = g_build_filename(folder, "module.o", NULL),
                    *module = g_build_filename(folder, MODULE, NULL);
    if (!succeeds(start_on_unit(recipe, (const char *[]){"-c", "-o", object, NULL},
                                G_SUBPROCESS_FLAGS_NONE)) ||
        !succeeds(start_link(object, module, -1, linking)))
        return false;
    GSubprocess *links[CODE_LAYOUTS];
    for (int layout = 0; layout < CODE_LAYOUTS; layout++)
        links[layout] = start_link(object, module, layout, linking);
    bool linked = true;
    for (int layout = 0; layout < CODE_LAYOUTS; layout++)
        linked &= succeeds(links[layout]);
    g_remove(object);
    return linked;
}

static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *facts,
                        G_GNUC_UNUSED int kind, G_GNUC_UNUSED struct FTW *place) {
    return g_remove(path);
}

static void remove_folder(const char *folder) {
    nftw(folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
}

static void remove_unused(const char *cache) {
    g_autoptr(GDir) entries = g_dir_open(cache, 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        g_autofree char *folder = g_build_filename(cache, name, NULL);
        GStatBuf facts;
        if (strspn(name, "0123456789abcdef") == KEY_LENGTH && g_stat(folder, &facts) == 0 &&
            difftime(time(NULL), facts.st_mtime) > DAYS_KEPT_UNUSED * 86400.0)
            remove_folder(folder);
    }
}

char *compile_module(const module_recipe *recipe) {
    g_auto(GStrv) linking = link_flags(recipe);
    g_autofree char *key = cache_key(recipe, linking),
                    *root = g_canonicalize_filename(g_get_user_cache_dir(), NULL),
                    *cache = g_build_filename(root, "poolbench", NULL),
                    *folder = g_build_filename(cache, key, NULL),
                    *draft = g_strconcat(folder, ".XXXXXX", NULL);
    char *module = g_build_filename(folder, MODULE, NULL);
    g_utime(folder, NULL);
    if (g_file_test(folder, G_FILE_TEST_EXISTS))
        return module;

    say("compiling %s", recipe->what);
    remove_unused(cache);
    if (g_mkdir_with_parents(cache, 0700) != 0 || !g_mkdtemp(draft))
        refuse("cannot write to %s: %s. Set XDG_CACHE_HOME to another folder.", cache,
               g_strerror(errno));
    /* It appears whole or not at all. Another poolbench may be first, with the same contents. */
    bool built = build_in(draft, recipe, linking);
    if (!built || g_rename(draft, folder) != 0)
        remove_folder(draft);
    if (!built)
        refuse("cannot compile %s%s", recipe->what, recipe->advice ?: "");
    return module;
}
