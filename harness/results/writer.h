/* Writes a results file a row at a time, so that a run that is stopped loses no finished row. */
#pragma once

#include "harness/results/reader.h"

typedef struct result_writer result_writer;

/* Refuses a path that exists or cannot be written. */
result_writer *result_writer_create(const char *path);

/* Visits each finished row, and drops a torn last
 * line. Refuses, leaving it as it is, a file that is in use or was saved in another layout. */
result_writer *result_writer_resume(const char *path, result_visitor *visit, void *data);

/* Writes the whole row. Otherwise writes none of it, says why and returns false. */
G_GNUC_WARN_UNUSED_RESULT bool result_writer_append(result_writer *writer, const result_row *row);

void result_writer_close(result_writer *writer);
