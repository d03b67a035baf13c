/* The regression gate, in words. */
#pragma once

#include "harness/analysis/gate.h"
#include "harness/report/table.h"

/* Between two runs: the table of changes, and the notes that end with the outcome. */
void gate_print_changes(const gate *self, table_style style, FILE *out);
void gate_print_notes(const gate *self, table_style style, FILE *out);

/* Within one run. Returns whether it failed. */
bool gate_print_paired(const comparison *self, double limit_percent, table_style style, FILE *out);
