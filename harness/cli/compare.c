#include "harness/cli/command.h"
#include "harness/cli/selection.h"
#include "harness/report/export.h"
#include "harness/report/regression.h"
#include "harness/report/summary.h"
#include "harness/results/cell.h"
#include "harness/support/message.h"

#include <math.h>
#include <string.h>

typedef enum {
    FORMAT_TABLE,
    FORMAT_MARKDOWN,
    FORMAT_LATEX,
    FORMAT_CSV,
    FORMAT_JSON,
    FORMAT_GBENCH
} output_format;
static const char *const format_names[] = {"table", "markdown", "latex", "csv",
                                           "json",  "gbench",   NULL};

typedef struct {
    output_format format;
    metric metric;
    double limit_percent; /* NAN if there is none */
    table_style style;    /* of tables and notes for people */
    FILE *notes;          /* beside output for a program, they go to standard error */
} compare_options;

static export_format export_of(output_format format) {
    return format == FORMAT_JSON ? EXPORT_JSON : EXPORT_CSV;
}

extern const command compare_command;

static G_NORETURN void refuse_too_few_rounds(size_t comparisons) {
    refuse("too few rounds for the check to find any regression; measure with --rounds %d",
           rounds_needed(comparisons));
}

static int compare_pools(const selection *chosen, const compare_options *options) {
    bool has_limit = !isnan(options->limit_percent);
    comparison compared = compare_with_baseline(chosen->results, chosen->baseline, options->metric);
    if (options->format == FORMAT_GBENCH)
        export_gbench(chosen->results, stdout);
    else if (options->format == FORMAT_LATEX)
        summary_print_latex(&compared, stdout);
    else if (options->format >= FORMAT_CSV)
        export_comparison(&compared, export_of(options->format), stdout);
    else
        summary_print(&compared, options->style, stdout);
    if (options->notes != stdout)
        table_finish(summary_notes(&compared), options->style, options->notes);
    if (has_limit &&
        regression_print_paired(&compared, options->limit_percent, options->style, options->notes))
        return EXIT_FAILED;
    if (has_limit && compared.count == 0)
        refuse("no contender was measured beside '%s', so there is nothing to check",
               chosen->baseline);
    if (has_limit && compared.with_interval == 0)
        refuse_too_few_rounds(compared.count);
    return EXIT_DONE;
}

static int compare_runs(const selection *chosen, GStrv old_paths, const compare_options *options) {
    g_autoptr(regression_check) changes =
        regression_new(chosen->results, chosen->later, options->metric, options->limit_percent);
    if (options->format >= FORMAT_CSV)
        export_changes(changes, export_of(options->format), stdout);
    else
        regression_print_changes(
            changes, options->format == FORMAT_LATEX ? STYLE_LATEX : options->style, stdout);
    regression_print_notes(changes, options->style, options->notes);
    if (regression_failed(changes))
        return EXIT_FAILED;
    if (changes->matched == 0)
        refuse("%s and %s have no timed pool and scenario in common", *old_paths, *chosen->against);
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
    g_autofree char *format_name = NULL, *limit = NULL;
    g_auto(selection) chosen = {0};
    const GOptionEntry entries[] = {
        {"format", 0, 0, G_OPTION_ARG_FILENAME, &format_name,
         "table, markdown, latex, csv, json or gbench", "FORMAT"},
        {"fail-above", 0, 0, G_OPTION_ARG_FILENAME, &limit,
         "With --baseline or --against, exit with 1 if a pool is slower by more than this",
         "PERCENT"},
        G_OPTION_ENTRY_NULL};
    g_auto(GStrv) paths = selection_parse(&chosen, &compare_command, entries, argc, argv);
    output_format format =
        format_name ? choose("format", format_name, format_names, NULL) : FORMAT_TABLE;
    if (!*paths)
        refuse("name a results file: poolbench compare FILE.csv...");
    if (limit && !chosen.against && !chosen.baseline)
        refuse("--fail-above needs a second run (--against NEW.csv), or the contender that the "
               "others must keep up with (--baseline old)");
    if (format == FORMAT_GBENCH && chosen.against)
        refuse("--format gbench holds one run. Write a file for each, without --against.");
    double limit_percent = parse_limit(limit);
    const compare_options options = {format, selection_load(&chosen, paths), limit_percent,
                                     format == FORMAT_MARKDOWN ? STYLE_MARKDOWN : STYLE_TERMINAL,
                                     format >= FORMAT_LATEX ? stderr : stdout};
    return chosen.against ? compare_runs(&chosen, paths, &options)
                          : compare_pools(&chosen, &options);
}

const command compare_command = {"compare", "FILE.csv...",
                                 "Rank the pools in results, or find regressions", run};
