/* A comparison as tables for people. */
#pragma once

#include "harness/analysis/comparison.h"
#include "harness/report/table.h"

/* All the parts below, the ones to read first at the end, where a terminal leaves them in view. */
void summary_print(const comparison *self, table_style style, FILE *out);

/* Pauses, memory and counters, where they were measured. */
void summary_print_costs(const comparison *self, table_style style, FILE *out);

/* Each scenario's contenders, ranked. */
void summary_print_ranking(const comparison *self, table_style style, FILE *out);

/* Whether the ranking of this scenario has a row for the omission. */
bool summary_ranks_omission(const omission *left_out, const scenario *each);

/* Speedups in a grid of scenarios and pools. */
void summary_print_overview(const comparison *self, table_style style, FILE *out);

/* Failures, what was left out, warnings, and anything else that bears on trust. */
void summary_print_notes(const comparison *self, table_style style, FILE *out);

/* For each trace, a sentence on what its program spends and would save, after any caveats. */
void summary_print_gains(const comparison *self, table_style style, FILE *out);

/* Notes each contender that has failed samples, after `prefix`. */
void summary_note_failures(table *notes, const dataset *results, const char *prefix);
