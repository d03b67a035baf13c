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
               "'compare' has no such limit.",
               results->scenarios->len, lineup->len, MAX_SCENARIOS, MAX_CONTENDERS);
}

static void prepare_folder(const char *folder, const char *page_path) {
    if (g_mkdir_with_parents(folder, 0777) != 0 || access(folder, W_OK) != 0)
        refuse("cannot write to the folder %s: %s", folder, g_strerror(errno));
    g_autofree char *page = NULL;
    if (g_file_get_contents(page_path, &page, NULL, NULL) &&
        !g_str_has_prefix(page, REPORT_SIGNATURE))
        refuse("%s is not a poolbench report, so it is not replaced. Choose another --out.",
               page_path);
}

static void draw(const json_t *charts, const char *folder) {
    g_autofree char *script = data_path("plot/draw.py"), *text = json_dumps(charts, JSON_COMPACT);
    int input = memfd_create("charts", MFD_CLOEXEC);
    if (pwrite(input, text, strlen(text), 0) != (ssize_t)strlen(text))
        refuse("cannot draw the charts: %s", g_strerror(errno));
    const char *arguments[] = {PLOT_PYTHON, "-B", script, folder, NULL};
    g_auto(child) python =
        child_run(&(child_options){arguments, .input = input}, INFINITY, &(bool){false});
    close(input);
    fputs(python.output, stderr);
    if (python.status)
        refuse("cannot draw the charts with %s, which needs matplotlib", PLOT_PYTHON);
}

size_t report_write(const comparison *self, const char *folder) {
    check_size(self->results);
    g_autofree char *page_path = g_build_filename(folder, "index.html", NULL);
    prepare_folder(folder, page_path);
    json_auto_t *charts = charts_of(self);
    draw(charts, folder);

    g_autofree char *page = NULL;
    size_t length;
    FILE *out = open_memstream(&page, &length);
    report_print_page(self, charts, folder, out);
    fclose(out);
    GError *error = NULL;
    if (!g_file_set_contents(page_path, page, (gssize)length, &error))
        refuse("%s", error->message);
    return json_array_size(charts);
}
