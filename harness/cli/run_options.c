#include "harness/cli/run_options.h"

#include "harness/results/details.h"
#include "harness/support/message.h"

/* The options that are also a suite's keys. */
static const struct {
    const char *key, *value, *help;
} settings[] = {
    {"impl", "a,b", "Pools, by name or as NAME:SETTING=VALUE; or all"},
    {"threads", "1,2", "Thread counts, or sweep (a suite's default; otherwise 1)"},
    {"pin", "POLICY", "spread (default), compact, none, or CPUs such as 0,2-3"},
    {"binding", "inline,call", "How the workloads reach the pool (default: both)"},
    {"counting", "plain,atomic,biased", "Kinds of reference count (default: plain)"},
    {"allocator", "jemalloc,system,cache", "Allocators (default: jemalloc)"},
    {"measure", "pauses,memory", "What to measure besides throughput"},
    {"rounds", "N", "Samples of each pool in each scenario (default: by the size of the table)"},
    {"min-time", "SECONDS", "The timed part of a sample (default: 0.008)"},
    {"timeout", "SECONDS", "When a sample counts as hung (default: about 60)"},
    {"seed", "N", "For the order of rounds and for shuffled workloads (default: random)"},
};

enum { SETTINGS = G_N_ELEMENTS(settings) };

typedef struct {
    GStrv operands, workloads, parameters, traces;
    GStrv values[SETTINGS];
} plan_words;

static void parse(int argc, char **argv, run_options *options, plan_words *words) {
    const GOptionEntry others[] = {
        {"workload", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &words->workloads, "Workloads", "a,b"},
        {"set", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &words->parameters,
         "A workload parameter's values", "size=1,16"},
        {"trace", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &words->traces, "Replay a recorded program",
         "FILE"},
        {"plugin", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->plugins, "A pool of your own",
         "FILE"},
        {"out", 0, 0, G_OPTION_ARG_FILENAME, &options->out,
         "Where the rows go (default: a new file in results/)", "FILE.csv"},
        {"resume", 0, 0, G_OPTION_ARG_NONE, &options->resume, "Complete the run in --out", NULL},
        {"shard", 0, 0, G_OPTION_ARG_FILENAME, &options->shard,
         "Run the Ith of N parts of the scenarios", "I/N"},
        {"dry-run", 0, 0, G_OPTION_ARG_NONE, &options->dry_run, "Show the plan and its time", NULL},
        G_OPTION_ENTRY_NULL,
    };
    GOptionEntry entries[SETTINGS + G_N_ELEMENTS(others)];
    for (int i = 0; i < SETTINGS; i++)
        entries[i] = (GOptionEntry){settings[i].key,
                                    0,
                                    0,
                                    G_OPTION_ARG_FILENAME_ARRAY,
                                    &words->values[i],
                                    settings[i].help,
                                    settings[i].value};
    memcpy(entries + SETTINGS, others, sizeof others);
    g_autofree char **copy =
        g_memdup2(argv, (size_t)(argc + 1) * sizeof *argv); /* parsing edits it */
    words->operands = command_parse(&run_command, entries, argc, copy);
}

static void remember(run_options *options, const char *option, const char *value) {
    if (option)
        g_ptr_array_add(options->arguments, g_strdup(option));
    g_ptr_array_add(options->arguments, g_strdup(value));
}

static void choose_workloads(run_options *options, const plan_words *words) {
    if (g_strv_length(words->operands) > 1)
        refuse("run takes one suite, but got '%s' and '%s'. Lists take commas: --impl a,b",
               words->operands[0], words->operands[1]);
    const char *name = words->operands[0] ?: words->workloads || words->traces ? NULL : "quick";
    if (name)
        suite_read(options->suite, name);
    if (words->operands[0])
        remember(options, NULL, words->operands[0]);
    if (words->workloads) {
        g_autofree char *list = g_strjoinv(",", words->workloads);
        suite_select_workloads(options->suite, list);
        remember(options, "--workload", list);
    }
    if (words->traces)
        suite_set_traces(options->suite, words->traces);
    for (char **each = words->traces; each && *each; each++)
        remember(options, "--trace", *each);
}

static void apply(run_options *options, const plan_words *words) {
    choose_workloads(options, words);
    for (char **each = words->parameters; each && *each; each++) {
        suite_set_parameter(options->suite, *each);
        remember(options, "--set", *each);
    }
    for (char **each = options->plugins; each && *each; each++)
        remember(options, "--plugin", *each);
    for (int i = 0; i < SETTINGS; i++)
        for (char **value = words->values[i]; value && *value; value++) {
            g_autofree char *option = g_strconcat("--", settings[i].key, NULL);
            settings_put(options->suite->overrides, settings[i].key, *value, option);
            if (!g_str_equal(settings[i].key, "seed"))
                remember(options, option, *value);
        }
    if (options->shard)
        remember(options, "--shard", options->shard);
}

static run_options read_words(int argc, char **argv) {
    run_options options = {.suite = suite_new(),
                           .arguments = g_ptr_array_new_with_free_func(g_free)};
    plan_words words = {0};
    parse(argc, argv, &options, &words);
    apply(&options, &words);
    g_strfreev(words.operands);
    g_strfreev(words.workloads);
    g_strfreev(words.parameters);
    g_strfreev(words.traces);
    for (int i = 0; i < SETTINGS; i++)
        g_strfreev(words.values[i]);
    return options;
}

/* `run --out FILE --resume`, with nothing else, means the command that started FILE. */
static void recall_command(run_options *options) {
    json_auto_t *details = details_read(options->out);
    g_auto(GStrv) words = NULL;
    int count;
    if (!g_shell_parse_argv(details_text(details, "command"), &count, &words, NULL) || count < 2)
        return;
    run_options recalled = read_words(count - 1, words + 1);
    recalled.out = g_steal_pointer(&options->out);
    recalled.resume = true;
    recalled.dry_run = options->dry_run;
    run_options_clear(options);
    *options = recalled;
}

run_options run_options_parse(int argc, char **argv) {
    run_options options = read_words(argc, argv);
    if (options.resume && !options.out)
        refuse("--resume needs --out, to say which run to complete");
    if (options.resume && !options.arguments->len)
        recall_command(&options);
    return options;
}

void run_options_clear(run_options *options) {
    suite_free(options->suite);
    g_strfreev(options->plugins);
    g_free(options->out);
    g_free(options->shard);
    g_ptr_array_unref(options->arguments);
}
