/* One CSV cell: how text and numbers are written, and read again after a spreadsheet saved them. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Text that a spreadsheet would take for a formula or a number gets an apostrophe in front. */
void cell_append_text(GString *line, const char *text);

/* Undoes that apostrophe. */
const char *cell_text(const char *cell);

/* Nothing for NAN. */
void cell_append_number(GString *line, double number);

/* '.' or ',' if the number shows which is its decimal mark, as 0,25 does and 1,250 does not. */
char cell_decimal_mark(const char *cell);

/* Reads a finite number, with or without thousands separators. An empty cell is NAN. */
bool cell_number(const char *cell, char decimal_mark, double *number);
