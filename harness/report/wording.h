/* How numbers and verdicts are put for people. Free each text that is not const. A NAN gives empty
 * text. */
#pragma once

#include "harness/analysis/breakdown.h"

/* Three significant digits: 0.00123, 4.50, 12,300. */
char *word_number(double number);

/* The same, with more digits where three would hide which side of 1 it is on. */
char *word_ratio(double ratio);

/* The same for a speedup, but "42,000x slower" in place of 0.0000238. */
char *word_factor(double speedup);

/* "1.05 to 1.10", or "41,000x to 43,000x" to go with the above. */
char *word_interval(estimate speedup);

/* "2.21", "~1.02" if it is inconclusive, or "failed". */
char *word_speedup(const contender *subject);

/* Two significant digits of a fraction: "0.84%", "12%". */
char *word_share(double share);

char *word_count(double count);
char *word_in_unit(double number, metric_unit unit);

/* "52% 48%", or the range if there are many threads. */
char *word_shares(const char *thread_shares);

/* "flat", or "none (floor)". */
char *word_name(const contender *subject);

/* "flat pool, biased counts": those of its parts that are named. */
char *word_parts(const contender *subject, unsigned parts);

/* The same for what a step changes, after a "+" unless it is the first. */
char *word_step(const breakdown_step *step);

/* What speedups are over, for rows of one binding, or of all if that is null. */
char *word_baseline(const comparison *self, const char *binding);

/* " (plain, jemalloc)": what all the scenarios and contenders have in common. */
char *word_common_axes(const dataset *results);

extern const char *const verdict_names[];
const char *word_reason(verdict_reason reason);
char *word_reason_in_full(const comparison *self, const contender *subject);

/* For a table: the verdict, or why there is none. */
const char *word_verdict(verdict outcome, verdict_reason reason);

/* A copy of anyone's text with nothing in it that steers a terminal or breaks a line. */
char *word_printable(const char *text);
