/* Reads results files, as written or as a spreadsheet saved them, one row at a time. A fault in a
 * file is refused with its line and cause. Rows of earlier formats are brought up to today's. */
#pragma once

#include "harness/results/row.h"

#include <sys/types.h>

/* A row's names and keywords last for good, and equal ones have the same address. The row itself,
 * `cpus` and `thread_shares` last for the call. */
typedef void result_visitor(const result_row *row, void *data);

/* `details` are those beside the file, or null. */
void results_read(const char *path, const json_t *details, result_visitor *visit, void *data);

/* Accepts only the writer's own layout, and returns the length of the file's whole rows. */
off_t results_read_to_resume(const char *path, result_visitor *visit, void *data);
