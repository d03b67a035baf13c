#include "harness/cli/run_options.h"
#include "harness/plan/placement.h"
#include "harness/process/descendants.h"
#include "harness/report/summary.h"
#include "harness/run/admission.h"
#include "harness/run/rounds.h"
#include "harness/support/message.h"

#include <unistd.h>

static char *unused_path(const char *suite_name) {
    g_autoptr(GDateTime) now = g_date_time_new_now_local();
    g_autofree char *moment = g_date_time_format(now, "%Y%m%d-%H%M%S");
    /* The process id tells apart the shards of one second. */
    return g_strdup_printf("results/%s-%s-%d.csv", suite_name, moment, getpid());
}

/* Refuses a baseline that the plan lacks, before any time is spent. */
static void check_baseline(const plan *plan, const char *baseline) {
    g_autoptr(dataset) planned = dataset_new();
    result_row row = result_row_blank();
    for (guint i = 0; i < plan->scenarios->len; i++) {
        const planned_scenario *where = plan->scenarios->pdata[i];
        for (guint j = 0; j < where->contenders->len; j++) {
            row.setup = contender_at(where, j)->setup;
            dataset_add(planned, &row);
        }
    }
    compare_with_baseline(planned, baseline, METRIC_COST);
}

static char *shell_word(const char *text) {
    const char plain[] = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "+-./:=@_";
    return text[strspn(text, plain)] ? g_shell_quote(text) : g_strdup(text);
}

/* Returns whether every sample succeeded. */
static bool print_answer(const char *path, const char *baseline) {
    g_autoptr(dataset) results = dataset_load((const char *[]){path, NULL});
    if (baseline && !has_baseline(results, baseline)) { /* it broke a rule, or is in other shards */
        say("'%s' has no rows here, so it is not the baseline", baseline);
        baseline = NULL;
    }
    size_t failures = 0;
    for (guint i = 0; i < results->contenders->len; i++)
        failures += ((contender *)results->contenders->pdata[i])->failures;
    if (failures)
        say("%zu samples failed; the status column of %s says why", failures, path);

    g_autofree char *file = shell_word(path), *pool = shell_word(baseline ?: "");
    g_autofree char *full_command =
        g_strconcat("poolbench compare ", file, baseline ? " --baseline " : "", pool, NULL);
    comparison compared = compare_with_baseline(results, baseline, METRIC_COST);
    summary_print_brief(&compared, full_command, stdout);
    return failures == 0;
}

static int measure(const run_options *options, plan *plan) {
    if (!placement_shape().real)
        refuse("hwloc was given another machine's topology, which is only good for --dry-run");
    journal *journal = journal_open(options->out, options->resume, plan, options->given);
    say("writing %s", options->out);
    bool complete = rounds_run(plan, journal);
    journal_close(journal);
    if (!complete) {
        say("stopped. The finished rows are saved; 'poolbench run --out %s --resume' completes the "
            "run.",
            options->out);
        return EXIT_FAILED;
    }
    return !plan->scenarios->len || print_answer(options->out, options->baseline) ? EXIT_DONE
                                                                                  : EXIT_FAILED;
}

static int run(int argc, char **argv) {
    descendants_watch();
    g_auto(run_options) options = run_options_parse(argc, argv);
    g_autoptr(suite) suite = run_options_suite(&options);
    g_auto(GStrv) plugins = run_options_get(&options, "plugin"),
                  builds = run_options_get(&options, "build"),
                  shard = run_options_get(&options, "shard");
    g_autoptr(pool_catalog) catalog = catalog_new(plugins, builds);
    g_autoptr(plan) plan = plan_new(suite, catalog);
    if (options.baseline)
        check_baseline(plan, options.baseline);
    if (shard)
        plan_keep_shard(plan, shard[g_strv_length(shard) - 1]);
    if (!plan->scenarios->len)
        say("this shard is empty, because there are fewer scenarios than shards");
    bool admitted = options.dry_run || admit_plugins(plan);
    plan_say_left_out(plan);
    if (options.dry_run) {
        plan_print(plan);
        return EXIT_DONE;
    }
    if (!admitted && !plan->scenarios->len)
        return EXIT_FAILED;
    options.out = options.out ?: unused_path(suite->name);
    int status = measure(&options, plan);
    return admitted ? status : EXIT_FAILED;
}

const command run_command = {"run", "[SUITE]", "Measure pools, and say which won", run};
