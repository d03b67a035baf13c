/* Turns one process's calls, which hold addresses, into events, which hold only their pattern.
 * Whatever the calls, the events are sound. */
#pragma once

#include "harness/trace/record/addresses.h"
#include "harness/trace/record/spool.h"
#include "harness/trace/state.h"
#include "harness/trace/writer.h"

#include <glib.h>

typedef struct call_stream call_stream;

typedef struct {
    trace_writer writer;
    trace_state state;
    address_map addresses;
    GHashTable *streams; /* by number */
    call_stream *stream; /* that made the latest call */
} translator;

/* Writes the header. */
translator *translator_new(FILE *file);

void translate_call(translator *self, uint32_t tag, uintptr_t address, uint32_t size);

/* Adds an event that no call makes, such as the CPU time. */
void translator_emit(translator *self, event_kind kind, uint32_t value);

/* The process has ended, or runs another program, with threads and addresses of its own. */
void translator_end_program(translator *self);

/* Writes the end of the file. The caller closes it. */
void translator_free(translator *self);
