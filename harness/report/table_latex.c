#include "harness/report/table.h"

#include <string.h>

/* What pdflatex can set with no package loaded. */
static bool is_settable(gunichar letter) {
    return letter < 0x80 ||
           (letter >= 0xc0 && letter <= 0xff && !g_utf8_strchr("ÐðÞþ×÷", -1, letter));
}

static void print_text(const char *text, FILE *out) {
    static const char *const commands[0x80] = {
        ['\\'] = "\\textbackslash{}", ['~'] = "$\\sim$",           ['^'] = "\\textasciicircum{}",
        ['<'] = "\\textless{}",       ['>'] = "\\textgreater{}",   ['|'] = "\\textbar{}",
        ['$'] = "\\textup{\\char36}", ['"'] = "\\texttt{\\char34}"};
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        gunichar letter = g_utf8_get_char(at);
        if (!is_settable(letter))
            fprintf(out, "{[}U+%04X]", letter);
        else if (letter < 0x80 && commands[letter])
            fputs(commands[letter], out);
        else if (strchr("&%#_{}", *at))
            fprintf(out, "\\%c", *at);
        else if (strchr("[*`", *at) || (strchr("-',", *at) && at[1] == *at))
            fprintf(out, "{%c}{}", *at); /* neither an argument of \\ nor half a ligature */
        else
            fwrite(at, 1, g_utf8_next_char(at) - at, out);
    }
}

static void print_row(const table *self, const table_row *row, FILE *out) {
    const char *separator = "";
    for (guint i = 0; i < self->columns->len; i++)
        if (table_column_at(self, i)->used) {
            fputs(separator, out);
            print_text(table_text_at(self, row, i), out);
            separator = " & ";
        }
    fputs(" \\\\\n", out);
}

/* Only the tabular: the float, the caption and the type size are the paper's. */
void table_print_latex(const table *self, FILE *out) {
    g_autoptr(GString) alignment = g_string_new(NULL);
    for (guint i = 0; i < self->columns->len; i++)
        if (table_column_at(self, i)->used)
            g_string_append_c(alignment, table_column_at(self, i)->numeric ? 'r' : 'l');
    fprintf(out, "%% %s\n%% Needs \\usepackage{booktabs}\n\\begin{tabular}{@{}%s@{}}\n\\toprule\n",
            self->title, alignment->str);
    print_row(self, NULL, out);
    for (guint i = 0; i < self->rows->len; i++) {
        const table_row *row = &g_array_index(self->rows, table_row, i);
        if (i == 0 || row->group)
            fputs("\\midrule\n", out);
        else if (row->is_total && !row[-1].is_total)
            fputs("\\addlinespace\n", out);
        if (row->group) {
            fprintf(out, "\\multicolumn{%zu}{@{}l}{\\emph{", alignment->len);
            print_text(row->group, out);
            fputs("}} \\\\\n", out);
        }
        print_row(self, row, out);
    }
    fputs("\\bottomrule\n\\end{tabular}\n", out);
}
