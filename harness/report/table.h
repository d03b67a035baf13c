/* A titled table of text, printed for a terminal, as Markdown or as HTML. Whatever a cell holds
 * stays text in all three. A column with nothing in it is left out. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdio.h>

typedef enum { STYLE_TERMINAL, STYLE_MARKDOWN, STYLE_HTML } table_style;

typedef struct {
    const char *heading;
    bool numeric, used;
    int width;
} table_column;

typedef struct {
    const char *group; /* a heading to print above this row, or null */
    guint first_cell;
} table_row;

typedef struct {
    const char *title;
    bool is_grid; /* if too wide for a terminal, its further columns may continue below */
    GArray *columns, *rows;
    GPtrArray *cells, *notes;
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

/* Heads the rows that follow, if any do. */
void table_take_group(table *self, char *text);

/* A line below the table, unless it has that one already. A table may have notes only. */
void table_note(table *self, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Prints nothing if there are neither rows nor notes. */
void table_print(const table *self, table_style style, FILE *out);

/* For printing. */
int text_width(const char *text);
