/* The trace file, which docs/traces.md describes: a header, blocks of events, an empty block. */
#pragma once

#include <stdint.h>

#define TRACE_MAGIC "\211ARTRC\r\n" /* a transfer as text changes it */

enum {
    TRACE_VERSION = 1,
    TRACE_MAGIC_SIZE = sizeof TRACE_MAGIC - 1,
    TRACE_MAX_EVENTS = 250000000,
    TRACE_MAX_NESTED_DRAINS = 4096, /* each is a few stack frames in a replay */
};

/* Every field is little-endian. */
typedef struct {
    char magic[TRACE_MAGIC_SIZE];
    uint32_t version;
} trace_file_header;

typedef struct {
    uint16_t size;
    uint16_t inverted_size; /* so that a damaged size cannot pass for a truncated file */
    uint32_t checksum;      /* CRC-32 of all events so far, so a missing block shows too */
} trace_block_header;

/* An event is one LEB128 number: its argument, above two bits of kind. */
enum { EVENT_KIND_BITS = 2, EVENT_MAX_SIZE = 5 };

typedef enum {
    EVENT_AUTORELEASE, /* 0 for a new object, or how many pending entries back the object is */
    EVENT_POP,         /* how many pools it ends */
    EVENT_DRAIN,       /* a pop whose deallocs make the events up to MARK_DRAINED */
    EVENT_MARK,        /* an event_mark */
} event_kind;

typedef enum { MARK_PUSH, MARK_DRAINED, MARK_THREAD } event_mark;
