#include "harness/report/report.h"

#include "harness/analysis/lineup.h"
#include "harness/report/charts.h"
#include "harness/support/message.h"
#include "harness/support/paths.h"

#include <errno.h>
#include <gio/gio.h>
#include <signal.h>
#include <unistd.h>

enum { MOST_SCENARIOS = 1000, MOST_CONTENDERS = 100 };

static void check_size(const dataset *results) {
    g_autoptr(GPtrArray) lineup = lineup_of(results);
    if (results->scenarios->len > MOST_SCENARIOS || lineup->len > MOST_CONTENDERS)
        refuse("these results have %u scenarios and %u contenders; 'plot' draws at most %d and %d. "
               "'compare' has no such limit.",
               results->scenarios->len, lineup->len, MOST_SCENARIOS, MOST_CONTENDERS);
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

static void draw(const json_t *figures, const char *folder) {
    g_autofree char *script = data_path("plot/draw.py"), *input = json_dumps(figures, JSON_COMPACT);
    GError *error = NULL;
    signal(SIGPIPE, SIG_IGN); /* a Python that lacks matplotlib ends without reading */
    g_autoptr(GSubprocess) python = g_subprocess_new(G_SUBPROCESS_FLAGS_STDIN_PIPE, &error,
                                                     PLOT_PYTHON, "-B", script, folder, NULL);
    if (!python || !g_subprocess_communicate_utf8(python, input, NULL, NULL, NULL, &error) ||
        !g_subprocess_wait_check(python, NULL, &error))
        refuse("cannot draw the figures with %s, which needs matplotlib: %s", PLOT_PYTHON,
               error->message);
}

size_t report_write(const comparison *self, const char *folder) {
    check_size(self->results);
    g_autofree char *page_path = g_build_filename(folder, "index.html", NULL);
    prepare_folder(folder, page_path);
    json_auto_t *figures = figures_of(self);
    draw(figures, folder);

    g_autofree char *page = NULL;
    size_t length;
    FILE *out = open_memstream(&page, &length);
    report_print_page(self, figures, folder, out);
    fclose(out);
    GError *error = NULL;
    if (!g_file_set_contents(page_path, page, (gssize)length, &error))
        refuse("%s", error->message);
    return json_array_size(figures);
}
