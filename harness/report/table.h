/* A titled table of text, printed for a terminal, as Markdown, HTML or LaTeX. Whatever a cell
 * holds stays text in all four. A column with nothing in it is left out. */
#pragma once

#include "harness/analysis/statistics.h"

#include <glib.h>
#include <stdbool.h>
#include <stdio.h>

typedef enum { STYLE_TERMINAL, STYLE_MARKDOWN, STYLE_HTML, STYLE_LATEX } table_style;

typedef struct {
    const char *heading;
    bool numeric, used;
    int width;
} table_column;

typedef struct {
    const char *group; /* a heading to print above this row, or null */
    guint first_cell;
    bool is_total; /* sums up the rows above it, and stays below them */
} table_row;

typedef struct {
    const char *text;
    double value;     /* to sort by; NAN if the text will do */
    bool is_coloured; /* as a speedup of that value */
} table_cell;

typedef struct {
    const char *title;
    bool is_grid;    /* if too wide for a terminal, its further columns may continue below */
    bool is_lead;    /* its notes open a page, with no title */
    guint max_items; /* of its rows, and of its notes, that a terminal shows */
    GArray *columns, *rows, *cells;
    GPtrArray *notes;
    GHashTable *noted;
    const char *next_group;
    GStringChunk *text;
} table;

table *table_new(const char *title_format, ...) G_GNUC_PRINTF(1, 2);
void table_free(table *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(table, table_free)

void table_add_column(table *self, const char *heading, bool numeric);

/* Cells fill the rows from left to right. The `take` calls free their text. */
void table_add(table *self, const char *text);
void table_take(table *self, char *text);

/* A number with a unit, and a speedup, which is coloured if it is conclusive. */
void table_take_number(table *self, char *text, double value);
void table_take_speedup(table *self, char *text, estimate speedup);

/* Starts a row that sums up. */
void table_add_total(table *self, const char *text);

/* Heads the rows that follow, if any do. */
void table_take_group(table *self, char *text);

/* A line below the table, unless it has that one already. A table may have notes only. */
void table_note(table *self, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Prints nothing if there are neither rows nor notes. */
void table_print(const table *self, table_style style, FILE *out);

/* Prints it and frees it. */
void table_finish(table *self, table_style style, FILE *out);

/* For printing. */
int text_width(const char *text);
void table_print_html(const table *self, FILE *out);
void table_print_latex(const table *self, FILE *out);

static inline const table_column *table_column_at(const table *self, guint position) {
    return &g_array_index(self->columns, table_column, position);
}

/* The heading, if `row` is null. */
static inline const char *table_text_at(const table *self, const table_row *row, guint position) {
    return row ? g_array_index(self->cells, table_cell, row->first_cell + position).text
               : table_column_at(self, position)->heading;
}
