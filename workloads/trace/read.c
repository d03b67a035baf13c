/* Checks a trace file's header and blocks, and hands its events to the decoder. */
#include "workloads/trace/decode.h"

#include <endian.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

typedef struct {
    FILE *file;
    size_t offset; /* of the first byte not yet accepted */
    decoder decoder;
} reader;

static bool fail(reader *self, const char *cause) {
    self->decoder.failure = cause;
    return false;
}

static bool read_header(reader *self) {
    trace_file_header header;
    size_t size = fread(&header, 1, sizeof header, self->file);
    for (; self->offset < size && self->offset < TRACE_MAGIC_SIZE; self->offset++)
        if (header.magic[self->offset] != TRACE_MAGIC[self->offset])
            return fail(self, "not a trace; 'poolbench record' makes one");
    if (size < sizeof header)
        return fail(self, size ? "the file ends inside its header" : "the file is empty");
    if (le32toh(header.version) != TRACE_VERSION)
        return fail(self, "unknown version of the trace format; a later poolbench may read it");
    self->offset = sizeof header;
    return true;
}

/* The size of the event at `bytes`, or 0 if it does not end in time. */
static size_t parse_event(const uint8_t *bytes, size_t available, uint64_t *event) {
    *event = 0;
    for (size_t i = 0; i < available && i < EVENT_MAX_SIZE; i++) {
        *event |= (uint64_t)(bytes[i] & 0x7f) << (7 * i);
        if (bytes[i] < 0x80)
            return i + 1;
    }
    return 0;
}

/* Returns how many bytes held whole, possible events. */
static size_t decode_events(decoder *decoder, const uint8_t *bytes, size_t size) {
    size_t used = 0, event_size;
    uint64_t event;
    while ((event_size = parse_event(bytes + used, size - used, &event))) {
        decode_event(decoder, event % (1 << EVENT_KIND_BITS), event >> EVENT_KIND_BITS);
        if (decoder->failure)
            break;
        used += event_size;
    }
    return used;
}

/* Whether another block should follow. */
static bool read_block(reader *self) {
    trace *out = self->decoder.trace;
    trace_block_header header;
    out->truncated = fread(&header, sizeof header, 1, self->file) != 1;
    if (out->truncated)
        return false;
    if ((header.size ^ header.inverted_size) != UINT16_MAX)
        return fail(self, "damaged: no block starts here");

    uint8_t bytes[UINT16_MAX];
    size_t size = fread(bytes, 1, le16toh(header.size), self->file);
    out->truncated = size < le16toh(header.size);
    if (!out->truncated && crc32(out->checksum, bytes, size) != le32toh(header.checksum))
        return fail(self, "damaged: the block that starts here fails its checksum");

    size_t used = decode_events(&self->decoder, bytes, size);
    out->checksum = crc32(out->checksum, bytes, used);
    self->offset += sizeof header + used;
    if (self->decoder.failure)
        return false;
    if (size - used >= (out->truncated ? EVENT_MAX_SIZE : 1))
        return fail(self, "damaged: an event has no end");
    return size > 0 && !out->truncated;
}

static void read_file(reader *self) {
    if (read_header(self))
        while (read_block(self)) {
        }
    if (ferror(self->file))
        fail(self, strerror(errno));
    else if (!self->decoder.failure && !self->decoder.trace->truncated && getc(self->file) != EOF)
        fail(self, "damaged: data follows the end of the trace");
}

trace *trace_read(FILE *file, trace_error *error) {
    trace *out = calloc(1, sizeof *out);
    if (!out) {
        *error = (trace_error){0, strerror(errno)};
        return NULL;
    }
    reader self = {.file = file, .decoder.trace = out};
    read_file(&self);
    decode_finish(&self.decoder);
    out->bytes = self.offset;
    if (!self.decoder.failure)
        return out;
    *error = (trace_error){self.offset, self.decoder.failure};
    trace_free(out);
    return NULL;
}

void trace_free(trace *self) {
    free(self->steps);
    free(self);
}
