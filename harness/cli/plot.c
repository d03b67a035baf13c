#include "harness/cli/command.h"
#include "harness/cli/selection.h"
#include "harness/report/report.h"
#include "harness/support/message.h"

extern const command plot_command;

static double parse_inches(const char *text) {
    static const struct {
        const char *name;
        double per_inch;
    } units[] = {{"in", 1}, {"cm", 2.54}, {"mm", 25.4}, {"pt", 72.27}};
    g_autofree char *copy = g_strdelimit(g_strdup(text), ",", '.');
    char *unit;
    double number = g_ascii_strtod(copy, &unit);
    for (size_t i = 0; i < G_N_ELEMENTS(units); i++) {
        double inches = number / units[i].per_inch;
        if (g_ascii_strcasecmp(g_strstrip(unit), units[i].name) == 0 && inches >= 2.5 &&
            inches <= 20)
            return inches;
    }
    refuse("--width is '%s'; it takes 2.5in to 20in, with a unit: in, cm, mm or pt", text);
}

static int run(int argc, char **argv) {
    g_autofree char *folder = NULL, *format = NULL, *width = NULL;
    g_auto(selection) chosen = {0};
    const GOptionEntry options[] = {
        {"out", 0, 0, G_OPTION_ARG_FILENAME, &folder, "The folder to write to", "DIR"},
        {"format", 0, 0, G_OPTION_ARG_FILENAME, &format,
         "html (the default), with PNG and SVG; or pdf, for a paper", "FORMAT"},
        {"width", 0, 0, G_OPTION_ARG_FILENAME, &width, "Of a PDF figure (default: 3.3in)",
         "LENGTH"},
        G_OPTION_ENTRY_NULL};
    g_auto(GStrv) paths = selection_parse(&chosen, &plot_command, options, argc, argv);
    if (!*paths || !folder || !*folder)
        refuse("name results and a folder: poolbench plot FILE.csv... --out DIR");
    bool is_pdf = format && choose("format", format, (const char *[]){"html", "pdf", NULL}, NULL);
    if (width && !is_pdf)
        refuse("--width is for figures in a paper; add --format pdf");
    const report_target target = {folder, is_pdf ? parse_inches(width ?: "3.3in") : 0};

    metric which = selection_load(&chosen, paths);
    size_t count;
    if (chosen.later) {
        g_autoptr(regression_check) changes =
            regression_new(chosen.results, chosen.later, which, NAN);
        if (changes->matched == 0)
            refuse("%s and %s have no timed pool and scenario in common", *paths, *chosen.against);
        count = report_write_changes(changes, &target);
    } else {
        comparison compared = compare_with_baseline(chosen.results, chosen.baseline, which);
        count = report_write(&compared, &target);
    }
    const char *plural = count == 1 ? "" : "s";
    g_autofree char *page = g_build_filename(folder, "index.html", NULL);
    if (is_pdf)
        say("wrote %zu figure%s as PDF to %s", count, plural, folder);
    else
        say("wrote %s, and %zu chart%s beside it as PNG and SVG", page, count, plural);
    return EXIT_DONE;
}

const command plot_command = {"plot", "FILE.csv...",
                              "Draw results as one HTML report, or as figures for a paper", run};
