#include "harness/cli/command.h"
#include "harness/report/export.h"
#include "harness/report/regression.h"
#include "harness/report/summary.h"
#include "harness/results/cell.h"
#include "harness/support/message.h"

#include <math.h>
#include <string.h>

typedef enum { FORMAT_TABLE, FORMAT_MARKDOWN, FORMAT_CSV, FORMAT_JSON } output_format;
static const char *const format_names[] = {"table", "markdown", "csv", "json", NULL};

typedef struct {
    const char *metric_name;
    double limit_percent; /* NAN if there is none */
    bool exports;
    export_format export;
    table_style style;
    FILE *notes; /* beside an export they go to standard error */
} compare_options;

extern const command compare_command;

static G_NORETURN void refuse_too_few_rounds(size_t comparisons) {
    refuse("too few rounds for the check to find any regression; measure with --rounds %d",
           rounds_needed(comparisons));
}

static int compare_pools(GStrv paths, const char *baseline, const compare_options *options) {
    g_autoptr(dataset) results = dataset_load((const char *const *)paths);
    bool has_limit = !isnan(options->limit_percent);
    comparison compared = compare_with_baseline(
        results, baseline, dataset_choose_metric(results, options->metric_name));
    if (options->exports) {
        export_comparison(&compared, options->export, stdout);
        summary_print_notes(&compared, options->style, options->notes);
    } else {
        summary_print(&compared, options->style, stdout);
    }
    if (has_limit &&
        regression_print_paired(&compared, options->limit_percent, options->style, options->notes))
        return EXIT_FAILED;
    if (has_limit && compared.count == 0)
        refuse("no contender was measured beside '%s', so there is nothing to check", baseline);
    if (has_limit && compared.with_interval == 0)
        refuse_too_few_rounds(compared.count);
    return EXIT_DONE;
}

static int compare_runs(GStrv old_paths, GStrv new_paths, const compare_options *options) {
    g_autoptr(dataset) before = dataset_load((const char *const *)old_paths);
    g_autoptr(dataset) after = dataset_load((const char *const *)new_paths);
    dataset_choose_metric(before, options->metric_name);
    g_autoptr(regression_check) changes = regression_new(
        before, after, dataset_choose_metric(after, options->metric_name), options->limit_percent);
    if (options->exports)
        export_changes(changes, options->export, stdout);
    else
        regression_print_changes(changes, options->style, stdout);
    regression_print_notes(changes, options->style, options->notes);
    if (regression_failed(changes))
        return EXIT_FAILED;
    if (changes->matched == 0)
        refuse("%s and %s have no timed pool and scenario in common", *old_paths, *new_paths);
    if (changes->with_interval == 0 && !isnan(options->limit_percent))
        refuse_too_few_rounds(changes->matched);
    return EXIT_DONE;
}

static double parse_limit(const char *text) {
    if (!text)
        return NAN;
    g_autofree char *digits = g_strndup(text, strlen(text) - g_str_has_suffix(text, "%"));
    double percent;
    if (!cell_number(digits, '.', &percent) || !(percent >= 0))
        refuse("--fail-above is '%s'; it takes a percentage from 0, such as 5 or 2.5", text);
    return percent;
}

static int run(int argc, char **argv) {
    g_autofree char *baseline = NULL, *format_name = NULL, *limit = NULL, *metric_name = NULL;
    g_auto(GStrv) against = NULL;
    const GOptionEntry entries[] = {
        {"baseline", 0, 0, G_OPTION_ARG_FILENAME, &baseline,
         "The pool or label that speedups are over (default: baseline, or else the first)",
         "IMPL[/BINDING]"},
        {"metric", 0, 0, G_OPTION_ARG_FILENAME, &metric_name,
         "What is compared: time (the default), instructions or cycles", "METRIC"},
        {"format", 0, 0, G_OPTION_ARG_FILENAME, &format_name, "table, markdown, csv or json",
         "FORMAT"},
        {"against", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &against,
         "Show how costs changed in this later run; repeat it for shards", "NEW.csv"},
        {"fail-above", 0, 0, G_OPTION_ARG_FILENAME, &limit,
         "With --baseline or --against, exit with 1 if a pool is slower by more than this",
         "PERCENT"},
        G_OPTION_ENTRY_NULL};
    g_auto(GStrv) paths = command_parse(&compare_command, entries, argc, argv);
    output_format format =
        format_name ? choose("format", format_name, format_names, NULL) : FORMAT_TABLE;
    if (!*paths)
        refuse("name a results file: poolbench compare FILE.csv...");
    if (limit && !against && !baseline)
        refuse("--fail-above needs a second run (--against NEW.csv), or the contender that the "
               "others must keep up with (--baseline old)");
    if (baseline && against)
        refuse("--baseline does not go with --against, which compares each pool with itself");
    const compare_options options = {metric_name,
                                     parse_limit(limit),
                                     format >= FORMAT_CSV,
                                     format == FORMAT_JSON ? EXPORT_JSON : EXPORT_CSV,
                                     format == FORMAT_MARKDOWN ? STYLE_MARKDOWN : STYLE_TERMINAL,
                                     format >= FORMAT_CSV ? stderr : stdout};
    return against ? compare_runs(paths, against, &options)
                   : compare_pools(paths, baseline, &options);
}

const command compare_command = {"compare", "FILE.csv...",
                                 "Rank the pools in results, or find regressions", run};
