/* The regression check, in words. */
#pragma once

#include "harness/analysis/regression.h"
#include "harness/report/table.h"

/* A sentence on how many contenders changed. */
table *regression_answer(const regression_check *self);

/* Between two runs: the table of changes, and the notes that end with the outcome. */
void regression_print_changes(const regression_check *self, table_style style, FILE *out);
void regression_print_notes(const regression_check *self, table_style style, FILE *out);

/* Within one run. Returns whether it failed. */
bool regression_print_paired(const comparison *self, double limit_percent, table_style style,
                             FILE *out);
