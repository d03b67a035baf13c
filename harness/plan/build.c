#include "harness/plan/build.h"

#include "harness/model/request.h"
#include "harness/plan/layouts.h"
#include "harness/process/child.h"
#include "harness/support/message.h"
#include "harness/support/paths.h"
#include "harness/support/values.h"

#include <glob.h>

#ifdef __clang__
#define COMPILER "clang " __clang_version__
#else
#define COMPILER "gcc " __VERSION__
#endif

static json_t *describe_this_build(void) {
    g_autofree char *program = program_path(), *modules = module_path(".");
    json_t *files = json_pack("[o]", bytes_to_json(program));
    g_autofree char *folder = g_regex_escape_string(modules, -1); /* which also suits glob */
    g_autofree char *pattern =
        g_strconcat(folder, "/{../libarpool*.so.?,sample,*.so,*/*.so}", NULL);
    glob_t found = {0};
    glob(pattern, GLOB_BRACE, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++)
        json_array_append_new(files, bytes_to_json(found.gl_pathv[i]));
    globfree(&found);
    g_autofree char *compiler = g_strchomp(g_strdup(COMPILER));
    return json_pack("{si sb so so s{ss ss ss ss}}", "protocol", REQUEST_PROTOCOL, "nursery", true,
                     "modules", bytes_to_json(modules), "files", files, "facts", "version",
                     POOLBENCH_VERSION, "compiler", compiler, "flags", BUILD_FLAGS,
                     "google_benchmark", BENCHMARK_VERSION);
}

int build_describe_main(G_GNUC_UNUSED int argc, G_GNUC_UNUSED char **argv) {
    child_reply(describe_this_build());
}

static json_t *describe_other_build(const char *label, const char *prefix) {
    g_autofree char *program = g_build_filename(prefix, "bin", "poolbench", NULL);
    const char *arguments[] = {program, "describe-build", NULL};
    g_auto(child) other = child_run(&(child_options){.arguments = arguments}, 10, &(bool){false});
    if (other.start_error)
        refuse("--build %s: cannot run %s: %s", label, program, g_strerror(other.start_error));
    if (member_number(other.reply, "protocol") != REQUEST_PROTOCOL)
        refuse("--build %s: %s takes samples in another way than this poolbench, so they cannot be "
               "paired. Measure each by itself, and use 'compare --against'.",
               label, program);
    return json_incref(other.reply);
}

build *build_open(const char *label, const char *prefix, inputs *watched) {
    json_auto_t *about = prefix ? describe_other_build(label, prefix) : describe_this_build();
    build *self = g_new(build, 1);
    *self = (build){g_strdup(label), bytes_from_json(json_object_get(about, "modules")),
                    .facts = json_incref(json_object_get(about, "facts")),
                    .has_nursery = json_is_true(json_object_get(about, "nursery"))};
    self->program = g_build_filename(self->modules, "sample", NULL);

    g_autofree char *what =
        label ? g_strconcat("the build ", label, NULL) : g_strdup("poolbench itself");
    g_auto(GStrv) files = bytes_list_from_json(json_object_get(about, "files"));
    self->has_layouts = true;
    for (char **file = files; *file; file++)
        if (g_str_has_prefix(basename(*file), "libarpool") || g_str_has_suffix(*file, "/call.so"))
            self->has_layouts &= layouts_are_current(self->modules, *file);
    json_object_set_new(self->facts, "digest",
                        json_string(inputs_add_files(watched, what, (const char *const *)files)));
    self->digest = member_text(self->facts, "digest");
    return self;
}

void build_free(void *data) {
    build *self = data;
    g_free(self->label);
    g_free(self->modules);
    g_free(self->program);
    json_decref(self->facts);
    g_free(self);
}
