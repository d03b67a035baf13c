#include "harness/report/report.h"

#include "harness/analysis/lineup.h"
#include "harness/process/child.h"
#include "harness/report/charts.h"
#include "harness/support/message.h"
#include "harness/support/paths.h"

#include <errno.h>
#include <math.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MAX_SCENARIOS = 1000, MAX_CONTENDERS = 100 };

static void check_size(const dataset *results) {
    g_autoptr(GPtrArray) lineup = lineup_of(results);
    if (results->scenarios->len > MAX_SCENARIOS || lineup->len > MAX_CONTENDERS)
        refuse("these results have %u scenarios and %u contenders; 'plot' draws at most %d and %d. "
               "Choose some with --impl and --workload; 'compare' has no such limit.",
               results->scenarios->len, lineup->len, MAX_SCENARIOS, MAX_CONTENDERS);
}

static void prepare_folder(const report_target *target) {
    const char *folder = target->folder;
    if (g_mkdir_with_parents(folder, 0777) != 0 || access(folder, W_OK) != 0)
        refuse("cannot write to the folder %s: %s", folder, g_strerror(errno));
    g_autofree char *page = NULL, *path = g_build_filename(folder, "index.html", NULL);
    if (!target->paper_width && g_file_get_contents(path, &page, NULL, NULL) &&
        !g_str_has_prefix(page, REPORT_SIGNATURE))
        refuse("%s is not a poolbench report, so it is not replaced. Choose another --out.", path);
}

static void draw(const json_t *charts, const report_target *target) {
    prepare_folder(target);
    g_autofree char *script = data_path("plot/draw.py"), *text = json_dumps(charts, JSON_COMPACT);
    int input = memfd_create("charts", MFD_CLOEXEC);
    if (pwrite(input, text, strlen(text), 0) != (ssize_t)strlen(text))
        refuse("cannot draw the charts: %s", g_strerror(errno));
    g_autofree char *width = g_strdup_printf("%.9g", target->paper_width);
    const char *arguments[] = {PLOT_PYTHON, "-B", script, target->folder, width, NULL};
    g_auto(child) python =
        child_run(&(child_options){arguments, .input = input}, INFINITY, &(bool){false});
    close(input);
    fputs(python.output, stderr);
    if (python.status)
        refuse("cannot draw the charts with %s, which needs matplotlib", PLOT_PYTHON);
}

/* Takes `page`. */
static void write_page(char *page, const char *folder) {
    g_autofree char *text = page, *path = g_build_filename(folder, "index.html", NULL);
    GError *error = NULL;
    if (!g_file_set_contents(path, text, -1, &error))
        refuse("%s", error->message);
}

size_t report_write(const comparison *self, const report_target *target) {
    check_size(self->results);
    json_auto_t *charts = charts_of(self, target->paper_width > 0);
    draw(charts, target);
    if (!target->paper_width)
        write_page(report_page(self, charts, target->folder), target->folder);
    return json_array_size(charts);
}

size_t report_write_changes(const regression_check *self, const report_target *target) {
    check_size(self->after);
    json_auto_t *charts = charts_of_changes(self, target->paper_width > 0);
    draw(charts, target);
    if (!target->paper_width)
        write_page(report_page_of_changes(self, charts, target->folder), target->folder);
    return json_array_size(charts);
}
