/* Checks a trace file's header and blocks, and hands out its events as numbers. */
#pragma once

#include "harness/trace/format.h"

#include <stdbool.h>
#include <stdio.h>

typedef struct {
    FILE *file;
    unsigned version;
    size_t offset;     /* of the latest event, and in the end of the first byte not accepted */
    uint32_t checksum; /* in the end, of the events: it tells one trace from another */
    bool truncated;
    const char *failure; /* the caller sets it too, to refuse the latest event */

    size_t block_offset, size, used;
    uint8_t block[UINT16_MAX];
} trace_reader;

/* Reads the header. */
void trace_reader_start(trace_reader *self, FILE *file);

/* False at the end of the file, or once there is a failure. */
bool trace_reader_next(trace_reader *self, uint64_t *number);
