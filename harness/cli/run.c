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

static size_t print_summary(const char *path) {
    g_autoptr(dataset) results = dataset_load((const char *[]){path, NULL});
    comparison compared = compare_with_baseline(results, NULL, METRIC_COST);
    summary_print(&compared, STYLE_TERMINAL, stdout);
    size_t failures = 0;
    for (guint i = 0; i < results->contenders->len; i++)
        failures += ((contender *)results->contenders->pdata[i])->failures;
    return failures;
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
    size_t failures = plan->scenarios->len ? print_summary(options->out) : 0;
    if (failures)
        say("%zu samples failed; the status column of %s says why", failures, options->out);
    return failures ? EXIT_FAILED : EXIT_DONE;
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

const command run_command = {"run", "[SUITE]", "Measure pools, and end with a table", run};
