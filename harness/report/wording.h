/* How numbers and scenarios are put for people. Free each text. A NAN gives empty text. */
#pragma once

#include "harness/analysis/dataset.h"

/* Three significant digits: 0.00123, 4.50, 12,300. */
char *word_number(double number);

/* The same, with more digits where three would hide which side of 1 it is on. */
char *word_ratio(double ratio);

/* "2.21", "~1.02" if its interval does not exclude 1, or "failed". */
char *word_speedup(const contender *subject);

char *word_count(double count);
char *word_millions(double count);
char *word_per_million(double share);
char *word_duration(double nanoseconds);
char *word_bytes(double bytes);

/* "52% 48%", or the range if there are many threads. */
char *word_shares(const char *thread_shares);

/* "plain, jemalloc, 2 threads", as far as `shown`. */
char *word_axes(const scenario *self, axes shown);

/* "fill size=256, plain, jemalloc, 2 threads". */
char *word_scenario(const scenario *self, axes shown);

/* A copy of anyone's text with nothing in it that steers a terminal or breaks a line. */
char *word_printable(const char *text);
