#include "harness/report/table.h"

static void print_element(const char *tag, const char *attributes, const char *text, FILE *out) {
    g_autofree char *escaped = g_markup_escape_text(text, -1);
    fprintf(out, "<%s%s>%s</%s>", tag, attributes, escaped, tag);
}

/* Blue is faster and red is slower, deepest from a factor of 4. */
static char *attributes_of(const table_cell *cell, bool numeric) {
    GString *text = g_string_new(numeric ? " class=number" : "");
    if (isfinite(cell->value))
        g_string_append_printf(text, " data-value=%.6g", cell->value);
    if (cell->is_coloured)
        g_string_append_printf(text, " style=background:rgba(%s,%.2f)",
                               cell->value > 1 ? "33,122,200" : "214,70,50",
                               0.1 + 0.2 * fmin(fabs(log2(cell->value)), 2));
    return g_string_free(text, FALSE);
}

/* Each group is a body of its own, within which the page's script sorts. */
static void print_row(const table *self, const table_row *row, FILE *out) {
    if (row->group || row->first_cell == 0)
        fputs("<tbody>", out);
    if (row->group) {
        fputs("<tr class=group>", out);
        print_element("th", " colspan=99", row->group, out);
    }
    fputs(row->is_total ? "<tr class=total>" : "<tr>", out);
    for (guint i = 0; i < self->columns->len; i++) {
        if (!table_column_at(self, i)->used)
            continue;
        const table_cell *cell = &g_array_index(self->cells, table_cell, row->first_cell + i);
        g_autofree char *attributes = attributes_of(cell, table_column_at(self, i)->numeric);
        print_element("td", attributes, cell->text, out);
    }
    fputs("</tr>\n", out);
}

static void print_headings(const table *self, FILE *out) {
    fputs("<thead><tr>", out);
    for (guint i = 0; i < self->columns->len; i++) {
        const table_column *column = table_column_at(self, i);
        if (!column->used)
            continue;
        fputs(column->numeric ? "<th class=number>" : "<th>", out);
        if (*column->heading)
            print_element("button", "", column->heading, out);
    }
    fputs("</tr>\n", out);
}

void table_print_html(const table *self, FILE *out) {
    if (!self->is_lead)
        print_element("h3", "", self->title, out);
    if (self->rows->len) {
        fputs("<div class=scroll><table>", out);
        print_headings(self, out);
        for (guint i = 0; i < self->rows->len; i++)
            print_row(self, &g_array_index(self->rows, table_row, i), out);
        fputs("</table></div>\n", out);
    }
    for (guint i = 0; i < self->notes->len; i++)
        print_element("p", self->is_lead ? " class=lead" : " class=note", self->notes->pdata[i],
                      out);
}
