#include "harness/report/table.h"

#include <string.h>

enum { TERMINAL_WIDTH = 100, GAP = 2 };

static void print_wrapped(const char *text, const char *indent, FILE *out) {
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    int used = 0;
    for (char **word = words; *word; word++) {
        int width = text_width(*word);
        if (used > 0 && used + 1 + width > TERMINAL_WIDTH)
            used = fprintf(out, "\n%s", indent) - 1;
        else if (word > words)
            used += fprintf(out, " ");
        fputs(*word, out);
        used += width;
    }
    fputc('\n', out);
}

/* The first column, then those from `start` up to `end`. */
static void print_terminal_row(const table *self, const table_row *row, guint start, guint end,
                               FILE *out) {
    if (row && row->group)
        fprintf(out, "%s\n", row->group);
    int blanks = GAP;
    for (guint i = 0; i < end; i = i ? i + 1 : start) {
        const table_column *column = table_column_at(self, i);
        if (!column->used)
            continue;
        const char *cell = table_text_at(self, row, i);
        int padding = column->width - text_width(cell);
        blanks += column->numeric ? padding : 0;
        if (*cell) {
            for (; blanks > 0; blanks--)
                putc_unlocked(' ', out);
            fputs_unlocked(cell, out);
        }
        blanks += (column->numeric ? 0 : padding) + GAP;
    }
    fputc('\n', out);
}

static guint columns_that_fit(const table *self, guint start) {
    if (!self->is_grid)
        return self->columns->len;
    int width = GAP + table_column_at(self, 0)->width;
    guint end = start;
    for (; end < self->columns->len; end++) {
        const table_column *column = table_column_at(self, end);
        width += column->used ? GAP + column->width : 0;
        if (width > TERMINAL_WIDTH && end > start && column->used)
            break;
    }
    return end;
}

static void print_rest(const table *self, guint items, FILE *out) {
    if (items > self->max_items)
        fprintf(out, "  and %u more, which 'poolbench compare' shows\n", items - self->max_items);
}

static void print_terminal(const table *self, FILE *out) {
    print_wrapped(self->title, "", out);
    for (guint start = 1, end; self->rows->len && start < self->columns->len; start = end) {
        end = columns_that_fit(self, start);
        fputc('\n', out);
        print_terminal_row(self, NULL, start, end, out);
        for (guint i = 0; i < MIN(self->rows->len, self->max_items); i++)
            print_terminal_row(self, &g_array_index(self->rows, table_row, i), start, end, out);
        print_rest(self, self->rows->len, out);
    }
    if (self->rows->len && self->notes->len)
        fputc('\n', out);
    for (guint i = 0; i < MIN(self->notes->len, self->max_items); i++) {
        g_autofree char *note = g_strconcat("- ", self->notes->pdata[i], NULL);
        print_wrapped(note, "  ", out);
    }
    print_rest(self, self->notes->len, out);
    fputc('\n', out);
}

static void print_markdown_text(const char *before, const char *text, const char *after,
                                FILE *out) {
    fputs(before, out);
    for (const char *at = text; *at; at++) {
        const char *entity = *at == '<'   ? "&lt;"
                             : *at == '>' ? "&gt;"
                             : *at == '&' ? "&amp;"
                                          : NULL;
        if (strchr("\\`*_[]|~$#@", *at) || g_str_has_prefix(at, "://"))
            fputc('\\', out);
        entity ? fputs(entity, out) : fputc(*at, out);
    }
    fputs(after, out);
}

/* Markdown has no rows that span the table, so groups get a column. */
static void print_markdown_row(const table *self, const table_row *row, FILE *out) {
    fputc('|', out);
    if (g_array_index(self->rows, table_row, 0).group)
        print_markdown_text(" ", !row ? "scenario" : row->group ? row->group : "", " |", out);
    for (guint i = 0; i < self->columns->len; i++)
        if (table_column_at(self, i)->used)
            print_markdown_text(" ", table_text_at(self, row, i), " |", out);
    fputc('\n', out);
}

static void print_markdown(const table *self, FILE *out) {
    print_markdown_text("### ", self->title, "\n\n", out);
    if (self->rows->len) {
        print_markdown_row(self, NULL, out);
        fputs(g_array_index(self->rows, table_row, 0).group ? "|---|" : "|", out);
        for (guint i = 0; i < self->columns->len; i++)
            if (table_column_at(self, i)->used)
                fputs(table_column_at(self, i)->numeric ? "--:|" : "---|", out);
        fputc('\n', out);
        for (guint i = 0; i < self->rows->len; i++)
            print_markdown_row(self, &g_array_index(self->rows, table_row, i), out);
        fputc('\n', out);
    }
    for (guint i = 0; i < self->notes->len; i++)
        print_markdown_text("- ", self->notes->pdata[i], i + 1 < self->notes->len ? "\n" : "\n\n",
                            out);
}

void table_print(const table *self, table_style style, FILE *out) {
    static void (*const printers[])(const table *, FILE *) = {[STYLE_TERMINAL] = print_terminal,
                                                              [STYLE_MARKDOWN] = print_markdown,
                                                              [STYLE_HTML] = table_print_html,
                                                              [STYLE_LATEX] = table_print_latex};
    if (self->rows->len || self->notes->len)
        printers[style](self, out);
}

void table_finish(table *self, table_style style, FILE *out) {
    table_print(self, style, out);
    table_free(self);
}
