#include "harness/cli/run_options.h"

#include "harness/results/details.h"
#include "harness/support/message.h"
#include "harness/support/values.h"

#include <unistd.h>

/* The options that decide the plan, but are no keys of a suite. */
static const suite_key other_options[] = {
    {"workload", "a,b", .help = "Workloads, by name or as FILE.c; or all"},
    {"set", "size=1,16", .help = "The values of a workload's parameter, or of a pool's setting"},
    {"trace", "FILE", .help = "Replay a recorded program"},
    {"plugin", "[LABEL=]FILE", .help = "A pool of your own: FILE.c or FILE.so"},
    {"build", "LABEL=PREFIX", .help = "Also measure the pools of another installed copy"},
    {"shard", "I/N", .help = "Run the Ith of N parts of the scenarios"},
    {0},
};

/* How long to go on. A resumed run may be given these anew, and the timeout. */
static const char *const effort_options[] = {"rounds", "precision", "time-limit", NULL};

static void take_values(json_t *given, const char *name, GStrv values) {
    json_auto_t *array = json_array();
    for (char **value = values; value && *value; value++)
        json_array_append_new(array, bytes_to_json(*value));
    if (json_array_size(array))
        json_object_set(given, name, array);
    g_strfreev(values);
}

static run_options read_words(int argc, char **argv) {
    enum { MAX_OPTIONS = 40 };
    run_options options = {.given = json_object()};
    GOptionEntry entries[MAX_OPTIONS] = {
        {"baseline", 0, 0, G_OPTION_ARG_FILENAME, &options.baseline, BASELINE_HELP,
         "IMPL[/BINDING]"},
        {"out", 0, 0, G_OPTION_ARG_FILENAME, &options.out,
         "Where the rows go (default: a new file in results/)", "FILE.csv"},
        {"resume", 0, 0, G_OPTION_ARG_NONE, &options.resume, "Complete the run in --out", NULL},
        {"dry-run", 0, 0, G_OPTION_ARG_NONE, &options.dry_run, "Show the plan and its time", NULL}};
    GStrv values[MAX_OPTIONS] = {0};
    size_t count = 4;
    for (const suite_key *const *keys = (const suite_key *[]){other_options, suite_keys(), NULL};
         *keys; keys++)
        for (const suite_key *key = *keys; key->name; count += key->help != NULL, key++)
            entries[count] =
                (GOptionEntry){key->name,      0,         0,          G_OPTION_ARG_FILENAME_ARRAY,
                               &values[count], key->help, key->syntax};
    entries[count] = (GOptionEntry)G_OPTION_ENTRY_NULL;

    GStrv operands = command_parse(&run_command, entries, argc, argv);
    if (g_strv_length(operands) > 1)
        refuse("run takes one suite, but got '%s' and '%s'. Lists take commas: --impl a,b",
               operands[0], operands[1]);
    take_values(options.given, "suite", operands);
    for (size_t i = 0; i < count; i++)
        take_values(options.given, entries[i].long_name, values[i]);
    return options;
}

static char *describe_values(const json_t *array) {
    g_auto(GStrv) values = bytes_list_from_json(array);
    return array ? g_strjoinv(" ", values) : g_strdup("left at the default");
}

/* A command that says nothing of the plan may be given in any folder. */
static void recall_options(run_options *options, const json_t *details) {
    json_auto_t *stored = json_copy(json_object_get(details, "options"));
    json_t *values;
    bool repeats_plan = false;
    const char *name;
    json_object_foreach (options->given, name, values) {
        bool is_effort = g_strv_contains(effort_options, name);
        for (const char *const *each = effort_options; is_effort && *each; each++)
            json_object_del(stored, *each);
        if (is_effort || g_str_equal(name, "timeout"))
            continue;
        repeats_plan = true;
        if (!json_equal(values, json_object_get(stored, name)))
            refuse(
                "cannot resume %s: this command does not run the same plan. Its %s%s was %s, and "
                "is now %s. Give only --out and --resume, and perhaps --rounds or --precision.",
                options->out, g_str_equal(name, "suite") ? "" : "--", name,
                describe_values(json_object_get(stored, name)), describe_values(values));
    }
    json_object_update_missing(options->given, stored);
    g_autofree char *folder = bytes_from_json(json_object_get(details, "folder")),
                    *here = g_get_current_dir(), *out = g_canonicalize_filename(options->out, NULL);
    if (!repeats_plan && !g_str_equal(folder, here) && chdir(folder) == 0) {
        g_free(options->out);
        options->out = g_steal_pointer(&out);
    }
}

run_options run_options_parse(int argc, char **argv) {
    run_options options = read_words(argc, argv);
    if (options.resume && !options.out)
        refuse("--resume needs --out, to say which run to complete");
    json_auto_t *details = options.resume ? details_read(options.out) : NULL;
    if (json_object_get(details, "options"))
        recall_options(&options, details);
    return options;
}

void run_options_clear(run_options *options) {
    json_decref(options->given);
    g_free(options->out);
    g_free(options->baseline);
}

GStrv run_options_get(const run_options *options, const char *name) {
    const json_t *values = json_object_get(options->given, name);
    return values ? bytes_list_from_json(values) : NULL;
}

suite *run_options_suite(const run_options *options) {
    suite *self = suite_new();
    g_auto(GStrv) name = run_options_get(options, "suite"),
                  workloads = run_options_get(options, "workload"),
                  traces = run_options_get(options, "trace"),
                  parameters = run_options_get(options, "set");
    g_autoptr(GPtrArray) listed = workloads ? workloads_listed(workloads) : NULL;
    if (name || !(workloads || traces))
        suite_read(self, name ? *name : "quick");
    if (listed)
        suite_select_workloads(self, listed);
    if (traces)
        suite_set_traces(self, traces);
    for (char **each = parameters; each && *each; each++)
        suite_set_parameter(self, *each);
    for (const suite_key *key = suite_keys(); key->name; key++) {
        g_auto(GStrv) values = key->help ? run_options_get(options, key->name) : NULL;
        g_autofree char *option = g_strconcat("--", key->name, NULL);
        for (char **value = values; value && *value; value++)
            settings_put(self->overrides, key->name, *value, option);
    }
    return self;
}
