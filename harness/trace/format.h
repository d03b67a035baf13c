/* The trace file, which docs/trace-format.md describes: a header, blocks of events, an empty block.
 */
#pragma once

#include <endian.h>
#include <stdint.h>
#include <string.h>

#define TRACE_MAGIC "\211ARTRC\r\n" /* a transfer as text changes it */

enum {
    TRACE_VERSION = 2,
    TRACE_MAGIC_SIZE = sizeof TRACE_MAGIC - 1,
    TRACE_LARGEST_OBJECT = (1 << 28) - 1,
    EVENT_MAX_SIZE = 5, /* an event is one LEB128 number */
};

/* Every field is little-endian. */
typedef struct {
    char magic[TRACE_MAGIC_SIZE];
    uint32_t version;
} trace_file_header;

static inline trace_file_header trace_header_for(uint32_t version) {
    trace_file_header header = {.version = htole32(version)};
    memcpy(header.magic, TRACE_MAGIC, sizeof header.magic);
    return header;
}

typedef struct {
    uint16_t size;
    uint16_t inverted_size; /* so that a damaged size cannot pass for a truncated file */
    uint32_t checksum;      /* CRC-32 of all events so far, so a missing block shows too */
} trace_block_header;

/* Each with what its value says. */
typedef enum {
    EVENT_AUTORELEASE, /* the object */
    EVENT_RETAIN,
    EVENT_RELEASE,
    EVENT_BIRTH,              /* its size */
    EVENT_POOL_RELEASE,       /* how many entries the drain passes over */
    EVENT_AUTORELEASE_UNSEEN, /* of an object whose birth was not seen: 0, or how far back it is */
    EVENT_DRAIN,              /* how many pools it ends */
    EVENT_PUSH,
    EVENT_END,       /* of the innermost drain or dealloc */
    EVENT_THREAD,    /* the one that makes the events that follow */
    EVENT_CPU_TIME,  /* microseconds since the last such event */
    EVENT_POOL,      /* the program's own: a position in trace_pools */
    EVENT_ALLOCATOR, /* likewise */
} event_kind;

typedef struct {
    event_kind kind;
    uint32_t value;
} trace_event;

/* poolbench's names for what a program may have used. Each list ends with null, and only grows. */
extern const char *const trace_pools[], *const trace_allocators[];

/* To and from the number in the file. An object is written as its distance from the one named
 * before it, which the caller keeps. The kind that comes back may be past the last one. */
uint64_t event_pack(trace_event event, uint32_t *last_object);
trace_event event_unpack(uint64_t number, uint32_t *last_object);
