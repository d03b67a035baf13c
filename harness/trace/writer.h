/* Writes a trace file. The caller closes the file, and learns of errors from it. */
#pragma once

#include "harness/trace/format.h"

#include <stdio.h>

typedef struct {
    FILE *file;
    uint32_t checksum, last_object;
    uint16_t size;
    uint8_t block[4096]; /* small, so that a failed checksum points close to the damage */
} trace_writer;

void trace_write_header(trace_writer *self, FILE *file);
void trace_write_event(trace_writer *self, trace_event event);

/* Hands the system every event so far. */
void trace_write_flush(trace_writer *self);
void trace_write_end(trace_writer *self);
