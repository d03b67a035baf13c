#include "harness/report/report.h"
#include "harness/report/summary.h"
#include "harness/support/message.h"
#include "harness/support/values.h"

static const char head[] = REPORT_SIGNATURE
    "<meta charset=utf-8>\n"
    "<meta name=viewport content='width=device-width, initial-scale=1'>\n"
    "<meta http-equiv=Content-Security-Policy\n"
    "      content=\"default-src 'none'; img-src data:; style-src 'unsafe-inline'\">\n"
    "<title>poolbench report</title>\n"
    "<style>\n"
    "body { font: 15px/1.45 system-ui, sans-serif; color: #222; background: #fff;\n"
    "       max-width: 76rem; margin: 2rem auto; padding: 0 1rem }\n"
    "h2 { margin-top: 2.5rem; border-bottom: 1px solid #ccc }\n"
    "nav a { margin-right: 1.2rem }\n"
    "img { display: block; max-width: 100%; margin: 1.5rem 0 }\n"
    ".scroll { overflow-x: auto }\n"
    "table { border-collapse: collapse; font-variant-numeric: tabular-nums }\n"
    "th, td { padding: .15rem .7rem; text-align: left; vertical-align: top }\n"
    "td { white-space: pre-wrap }\n"
    "thead th { border-bottom: 2px solid #888 }\n"
    "tbody tr:hover { background: #f4f7fb }\n"
    ".group th { background: #eee }\n"
    ".number { text-align: right; white-space: nowrap }\n"
    ".note { margin: .3rem 0; color: #7a3d00 }\n"
    "</style>\n"
    "<h1>poolbench report</h1>\n"
    "<nav><a href=#summary>Summary</a><a href=#charts>Charts</a><a href=#tables>Tables</a>"
    "<a href=#runs>Machine and command</a></nav>\n";

static const char method[] =
    "<p>A speedup is the median ratio of costs over rounds in which both sides ran; "
    "above 1 is faster than the baseline. The intervals hold all together 95 times in 100. One "
    "operation is one autorelease with its release.</p>\n";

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

void report_print_page(const comparison *self, const json_t *charts, const char *folder,
                       FILE *out) {
    fprintf(out, "%s<h2 id=summary>Summary</h2>\n%s", head, method);
    summary_print_gains(self, STYLE_HTML, out);
    summary_print_notes(self, STYLE_HTML, out);
    summary_print_overview(self, STYLE_HTML, out);

    fputs("<h2 id=charts>Charts</h2>\n", out);
    for (size_t i = 0; i < json_array_size(charts); i++)
        print_chart(json_array_get(charts, i), folder, out);

    fputs("<h2 id=tables>Tables</h2>\n", out);
    summary_print_ranking(self, STYLE_HTML, out);
    summary_print_costs(self, STYLE_HTML, out);

    fputs("<h2 id=runs>Machine and command</h2>\n", out);
    const json_t *runs = self->results->details;
    for (size_t i = 0; i < json_array_size(runs); i++)
        print_run(json_array_get(runs, i), out);
    if (json_array_size(runs) == 0)
        fputs("<p>Unknown: there is no JSON file beside the results.</p>\n", out);
}
