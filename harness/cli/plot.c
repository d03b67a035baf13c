#include "harness/cli/command.h"
#include "harness/report/report.h"
#include "harness/support/message.h"

extern const command plot_command;

static int run(int argc, char **argv) {
    g_autofree char *folder = NULL, *baseline = NULL, *metric_name = NULL;
    const GOptionEntry options[] = {
        {"out", 0, 0, G_OPTION_ARG_FILENAME, &folder, "The folder to write to", "DIR"},
        {"baseline", 0, 0, G_OPTION_ARG_FILENAME, &baseline, "As for 'compare'", "IMPL[/BINDING]"},
        {"metric", 0, 0, G_OPTION_ARG_FILENAME, &metric_name, "As for 'compare'", "METRIC"},
        G_OPTION_ENTRY_NULL};
    g_auto(GStrv) paths = command_parse(&plot_command, options, argc, argv);
    if (!*paths || !folder || !*folder)
        refuse("name results and a folder: poolbench plot FILE.csv... --out DIR");

    g_autoptr(dataset) results = dataset_load((const char *const *)paths);
    comparison compared =
        compare_with_baseline(results, baseline, dataset_choose_metric(results, metric_name));
    size_t count = report_write(&compared, folder);
    g_autofree char *page = g_build_filename(folder, "index.html", NULL);
    say("wrote %s, and %zu chart%s beside it as PNG and SVG", page, count, count == 1 ? "" : "s");
    return EXIT_DONE;
}

const command plot_command = {"plot", "FILE.csv...", "Draw results as charts and one HTML report",
                              run};
