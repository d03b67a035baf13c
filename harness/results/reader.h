/* Reads results files, as written or as a spreadsheet saved them, one row at a time. A fault in a
 * file is refused with its line and cause. */
#pragma once

#include "harness/results/row.h"

#include <sys/types.h>

typedef struct result_reader result_reader;

/* Names and keywords last as long as the reader, and within a column equal ones have the same
 * address. The row itself, `cpus` and `thread_shares` last for the call. */
typedef void result_visitor(const result_row *row, void *data);

result_reader *result_reader_new(void);
void result_reader_free(result_reader *reader);

void result_reader_read(result_reader *reader, const char *path, result_visitor *visit, void *data);

/* Accepts only the writer's own layout, and returns the length of the file's whole rows. */
off_t result_reader_read_to_resume(result_reader *reader, const char *path, result_visitor *visit,
                                   void *data);
