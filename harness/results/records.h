/* Splits a file into records of cells. Every header line sets the separator and the order of the
 * columns for what follows, which is how titles and files joined with cat are read. */
#pragma once

#include "harness/results/row.h"

#include <sys/types.h>

typedef struct {
    const char *path;
    long line;
    char separator;
    bool follows_header;
    char *cells[MAX_COLUMNS]; /* in the order of result_columns; empty where the file has none */
} record;

typedef void record_visitor(const record *record, void *data);

/* Returns the length of the records that end in a newline. With `to_resume`, only those are
 * visited, and any layout but the writer's is refused. */
off_t records_read(const char *path, bool to_resume, record_visitor *visit, void *data);
