#include "harness/report/regression.h"
#include "harness/report/report.h"
#include "harness/report/summary.h"
#include "harness/support/message.h"
#include "harness/support/paths.h"
#include "harness/support/text.h"
#include "harness/support/values.h"

static const char bindings[] =
    "<p class=aside>A <b>binding</b> is how a workload reaches the pool: compiled into it "
    "(<b>inline</b>), or through function pointers (<b>call</b>).</p>\n";

static const char method[] =
    "<p>A speedup is the median ratio of costs over rounds in which both sides ran; "
    "above 1 is faster than the baseline. The intervals hold all together 95 times in 100. One "
    "operation is one autorelease with its release.</p>\n";

static char *sha256_in_base64(const char *text) {
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    guint8 digest[32];
    gsize length = sizeof digest;
    g_checksum_update(checksum, (const guchar *)text, -1);
    g_checksum_get_digest(checksum, digest, &length);
    return g_base64_encode(digest, length);
}

/* The policy lets our one script run, by its digest, and nothing be fetched. */
static void print_head(FILE *out) {
    g_autofree char *style_path = data_path("plot/page.css"),
                    *script_path = data_path("plot/page.js");
    g_autofree char *style = text_read(style_path), *script = text_read(script_path);
    g_autofree char *digest = sha256_in_base64(script);
    fprintf(
        out,
        REPORT_SIGNATURE
        "<meta charset=utf-8>\n"
        "<meta name=viewport content='width=device-width, initial-scale=1'>\n"
        "<meta http-equiv=Content-Security-Policy content=\"default-src 'none'; img-src data:; "
        "style-src 'unsafe-inline'; script-src 'sha256-%s'\">\n"
        "<title>poolbench report</title>\n<style>\n%s</style>\n<script>%s</script>\n"
        "<header><h1>poolbench report</h1><a href=#summary>Summary</a><a href=#charts>Charts</a>"
        "<a href=#tables>Tables</a><a href=#runs>Machine and command</a></header>\n",
        digest, style, script);
}

/* As an image, an SVG file keeps its identifiers to itself and can run nothing. */
static void print_chart(const json_t *chart, const char *folder, FILE *out) {
    g_autofree char *path = g_strdup_printf("%s/%s.svg", folder, member_text(chart, "name"));
    g_autofree char *svg = NULL;
    gsize length;
    GError *error = NULL;
    if (!g_file_get_contents(path, &svg, &length, &error))
        refuse("%s", error->message);
    g_autofree char *encoded = g_base64_encode((guchar *)svg, length);
    g_autofree char *title = g_markup_escape_text(member_text(chart, "title"), -1);
    fprintf(out, "<img alt=\"%s\" src=\"data:image/svg+xml;base64,%s\">\n", title, encoded);
}

static void add_fact(table *facts, const char *name, const json_t *value) {
    if (!value)
        return;
    table_add(facts, name);
    if (json_is_string(value))
        table_add(facts, json_string_value(value));
    else
        table_take(facts, json_dumps(value, JSON_ENCODE_ANY | JSON_REAL_PRECISION(9)));
}

static void print_run(const json_t *details, FILE *out) {
    g_autoptr(table) facts = table_new("Run %s", member_text(details, "run"));
    table_add_column(facts, "", false);
    table_add_column(facts, "", false);
    add_fact(facts, "command", json_object_get(details, "command"));
    add_fact(facts, "started", json_object_get(details, "started"));
    for (const char *const *part = (const char *[]){"machine", "build", NULL}; *part; part++) {
        table_take_group(facts, g_strdup(*part));
        const char *name;
        json_t *value;
        json_object_foreach (json_object_get(details, *part), name, value) {
            add_fact(facts, name, value);
        }
    }
    table_print(facts, STYLE_HTML, out);
}

static void print_runs(const json_t *runs, FILE *out) {
    for (size_t i = 0; i < json_array_size(runs); i++)
        print_run(json_array_get(runs, i), out);
    if (json_array_size(runs) == 0)
        fputs("<p>Unknown: there is no JSON file beside the results.</p>\n", out);
}

/* The first screen. Takes the tables, of which `gains` may be null. */
static void print_answer(table *gains, table *answer, const json_t *charts, const char *folder,
                         FILE *out) {
    print_head(out);
    fputs("<section id=answer>\n", out);
    if (gains)
        table_finish(gains, STYLE_HTML, out);
    table_finish(answer, STYLE_HTML, out);
    fputs(bindings, out);
    if (json_array_size(charts))
        print_chart(json_array_get(charts, 0), folder, out);
    fputs("</section>\n<h2 id=summary>Summary</h2>\n", out);
}

static void print_other_charts(const json_t *charts, const char *folder, FILE *out) {
    fputs(json_array_size(charts) > 1 ? "<h2 id=charts>Charts</h2>\n" : "", out);
    for (size_t i = 1; i < json_array_size(charts); i++)
        print_chart(json_array_get(charts, i), folder, out);
    fputs("<h2 id=tables>Tables</h2>\n", out);
}

static const char runs_heading[] = "<h2 id=runs>Machine and command</h2>\n";

char *report_page(const comparison *self, const json_t *charts, const char *folder) {
    char *page;
    size_t length;
    FILE *out = open_memstream(&page, &length);
    g_autoptr(GArray) standings = standings_of(self);
    print_answer(summary_gains(self), summary_answer(self, standings), charts, folder, out);
    fputs(method, out);
    table_finish(summary_means(self, standings), STYLE_HTML, out);
    table_finish(summary_losses(self, standings), STYLE_HTML, out);
    table_finish(summary_caveats(self), STYLE_HTML, out);
    table_finish(summary_notes(self), STYLE_HTML, out);
    print_other_charts(charts, folder, out);
    table_finish(summary_breakdown(self), STYLE_HTML, out);
    summary_print_overview(self, STYLE_HTML, out);
    summary_print_ranking(self, STYLE_HTML, out);
    summary_print_costs(self, STYLE_HTML, out);
    fputs(runs_heading, out);
    print_runs(self->results->details, out);
    fclose(out);
    return page;
}

char *report_page_of_changes(const regression_check *self, const json_t *charts,
                             const char *folder) {
    char *page;
    size_t length;
    FILE *out = open_memstream(&page, &length);
    print_answer(NULL, regression_answer(self), charts, folder, out);
    regression_print_notes(self, STYLE_HTML, out);
    print_other_charts(charts, folder, out);
    regression_print_changes(self, STYLE_HTML, out);
    fputs(runs_heading, out);
    print_runs(self->before->details, out);
    print_runs(self->after->details, out);
    fclose(out);
    return page;
}
