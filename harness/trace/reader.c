#include "harness/trace/reader.h"

#include <endian.h>
#include <errno.h>
#include <string.h>
#include <zlib.h>

static bool fail(trace_reader *self, const char *cause) {
    self->failure = ferror(self->file) ? strerror(errno) : cause;
    return false;
}

static bool read_header(trace_reader *self) {
    trace_file_header header;
    size_t size = fread(&header, 1, sizeof header, self->file);
    for (; self->offset < size && self->offset < TRACE_MAGIC_SIZE; self->offset++)
        if (header.magic[self->offset] != TRACE_MAGIC[self->offset])
            return fail(self, "not a trace; 'poolbench record' makes one");
    if (size < sizeof header)
        return fail(self, size ? "the file ends inside its header" : "the file is empty");
    self->version = le32toh(header.version);
    if (self->version < 1 || self->version > TRACE_VERSION)
        return fail(self, "unknown version of the trace format; a later poolbench may read it");
    self->offset = self->block_offset = sizeof header;
    return true;
}

void trace_reader_start(trace_reader *self, FILE *file) {
    *self = (trace_reader){.file = file};
    read_header(self);
}

/* Whether it may hold events. */
static bool read_block(trace_reader *self) {
    trace_block_header header;
    self->truncated = fread(&header, sizeof header, 1, self->file) != 1;
    if (self->truncated)
        return fail(self, NULL);
    if ((header.size ^ header.inverted_size) != UINT16_MAX)
        return fail(self, "damaged: no block starts here");

    self->used = 0;
    self->size = fread(self->block, 1, le16toh(header.size), self->file);
    self->truncated = self->size < le16toh(header.size);
    if (!self->truncated) {
        self->checksum = crc32(self->checksum, self->block, self->size);
        if (self->checksum != le32toh(header.checksum))
            return fail(self, "damaged: the block that starts here fails its checksum");
    }
    self->offset = self->block_offset = self->offset + sizeof header;
    if (header.size)
        return true;
    return fail(self,
                getc(self->file) == EOF ? NULL : "damaged: data follows the end of the trace");
}

static bool parse_event(trace_reader *self, uint64_t *number) {
    const uint8_t *bytes = self->block + self->used;
    uint64_t value = 0;
    for (size_t i = 0; i < self->size - self->used && i < EVENT_MAX_SIZE; i++) {
        value |= (uint64_t)(bytes[i] & 0x7f) << (7 * i);
        if (bytes[i] < 0x80) {
            self->used += i + 1;
            *number = value;
            return true;
        }
    }
    return false;
}

bool trace_reader_next(trace_reader *self, uint64_t *number) {
    if (self->failure)
        return false;
    self->offset = self->block_offset + self->used;
    while (!parse_event(self, number)) {
        if (self->size - self->used >= (self->truncated ? EVENT_MAX_SIZE : 1))
            return fail(self, "damaged: an event has no end");
        if (self->truncated) {
            self->checksum = crc32(self->checksum, self->block, self->used);
            return fail(self, NULL);
        }
        if (!read_block(self))
            return false;
    }
    return true;
}
