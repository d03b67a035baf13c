/* A comparison as tables for people. */
#pragma once

#include "harness/analysis/standings.h"
#include "harness/report/table.h"

/* All the parts below, the ones to read first at the end, where a terminal leaves them in view. */
void summary_print(const comparison *self, table_style style, FILE *out);

/* The end of that, cut to 40 lines for a terminal. It names the command that prints the rest. */
void summary_print_brief(const comparison *self, const char *full_command, FILE *out);

/* A sentence for each binding on what won, and by how much. */
table *summary_answer(const comparison *self, const GArray *standings);
table *summary_means(const comparison *self, const GArray *standings);
table *summary_losses(const comparison *self, const GArray *standings);

/* What pool, counting and allocator each give, if contenders are whole configurations: a table, and
 * a further sentence for the answer in one binding. */
table *summary_breakdown(const comparison *self);
void summary_append_breakdown(GString *text, const comparison *self, const char *binding);

/* Pauses, memory and counters, where they were measured. */
void summary_print_costs(const comparison *self, table_style style, FILE *out);

/* Each scenario's contenders, ranked. */
void summary_print_ranking(const comparison *self, table_style style, FILE *out);

/* Whether the ranking of this scenario has a row for the omission. */
bool summary_ranks_omission(const omission *left_out, const scenario *each);

/* Speedups in a grid of scenarios and pools. */
void summary_print_overview(const comparison *self, table_style style, FILE *out);

/* The same as one LaTeX table, or the ranking if there is no such grid. */
void summary_print_latex(const comparison *self, FILE *out);

/* Failures, warnings, what was left out, and anything else that bears on trust. */
table *summary_notes(const comparison *self);

/* For each trace, a sentence on what its program spends and would save; and what qualifies it. */
table *summary_gains(const comparison *self);
table *summary_caveats(const comparison *self);

/* Notes each contender that has failed samples, after `prefix`. */
void summary_note_failures(table *notes, const dataset *results, const char *prefix);
