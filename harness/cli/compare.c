#include "harness/cli/command.h"
#include "harness/report/export.h"
#include "harness/report/summary.h"
#include "harness/results/cell.h"
#include "harness/support/message.h"

#include <math.h>
#include <string.h>

typedef enum { FORMAT_TABLE, FORMAT_MARKDOWN, FORMAT_CSV, FORMAT_JSON } output_format;
static const char *const format_names[] = {"table", "markdown", "csv", "json", NULL};

extern const command compare_command;

static table_style style_of(output_format format) {
    return format == FORMAT_MARKDOWN ? STYLE_MARKDOWN : STYLE_TERMINAL;
}

static export_format export_of(output_format format) {
    return format == FORMAT_JSON ? EXPORT_JSON : EXPORT_CSV;
}

static int compare_pools(GStrv paths, const char *baseline, output_format format) {
    g_autoptr(dataset) results = dataset_load((const char *const *)paths);
    comparison compared = compare_with_baseline(results, baseline);
    if (format < FORMAT_CSV) {
        summary_print(&compared, style_of(format), stdout);
    } else {
        export_comparison(&compared, export_of(format), stdout);
        summary_print_notes(&compared, STYLE_TERMINAL, stderr);
    }
    return EXIT_DONE;
}

static int compare_runs(GStrv old_paths, GStrv new_paths, double limit, output_format format) {
    g_autoptr(dataset) before = dataset_load((const char *const *)old_paths);
    g_autoptr(dataset) after = dataset_load((const char *const *)new_paths);
    g_autoptr(gate) changes = gate_new(before, after, limit);
    if (format < FORMAT_CSV) {
        gate_print_changes(changes, style_of(format), stdout);
        gate_print_notes(changes, style_of(format), stdout);
    } else {
        export_gate(changes, export_of(format), stdout);
        gate_print_notes(changes, STYLE_TERMINAL, stderr);
    }
    if (gate_failed(changes))
        return EXIT_FAILED;
    if (changes->matched == 0)
        refuse("%s and %s have no timed pool and scenario in common", *old_paths, *new_paths);
    if (changes->judged == 0 && !isnan(limit))
        refuse("too few rounds for the gate to find any regression; measure with --rounds %d",
               rounds_needed(changes->matched));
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
    g_autofree char *baseline = NULL, *format_name = NULL, *limit = NULL;
    g_auto(GStrv) against = NULL;
    const GOptionEntry options[] = {
        {"baseline", 0, 0, G_OPTION_ARG_FILENAME, &baseline,
         "The pool that speedups are over (default: baseline, or else the first)",
         "IMPL[/BINDING]"},
        {"format", 0, 0, G_OPTION_ARG_FILENAME, &format_name, "table, markdown, csv or json",
         "FORMAT"},
        {"against", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &against,
         "Show how costs changed in this later run; repeat it for shards", "NEW.csv"},
        {"fail-above", 0, 0, G_OPTION_ARG_FILENAME, &limit,
         "With --against, exit with 1 if a pool slowed by more than this", "PERCENT"},
        G_OPTION_ENTRY_NULL};
    g_auto(GStrv) paths = command_parse(&compare_command, options, argc, argv);
    output_format format =
        format_name ? choose("format", format_name, format_names, NULL) : FORMAT_TABLE;
    if (!*paths)
        refuse("name a results file: poolbench compare FILE.csv...");
    if (limit && !against)
        refuse("--fail-above needs a second run: poolbench compare OLD.csv --against NEW.csv");
    if (baseline && against)
        refuse("--baseline does not go with --against, which compares each pool with itself");
    return against ? compare_runs(paths, against, parse_limit(limit), format)
                   : compare_pools(paths, baseline, format);
}

const command compare_command = {"compare", "FILE.csv...",
                                 "Rank the pools in results, or find regressions between two runs",
                                 run};
