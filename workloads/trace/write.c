#include "workloads/trace/write.h"

#include <endian.h>
#include <zlib.h>

void trace_write_header(trace_writer *self, FILE *file) {
    *self = (trace_writer){.file = file};
    const trace_file_header header = {TRACE_MAGIC, htole32(TRACE_VERSION)};
    fwrite(&header, sizeof header, 1, file);
}

static void write_block(trace_writer *self) {
    self->checksum = crc32(self->checksum, self->block, self->size);
    const trace_block_header header = {htole16(self->size), htole16(self->size ^ UINT16_MAX),
                                       htole32(self->checksum)};
    fwrite(&header, sizeof header, 1, self->file);
    fwrite(self->block, 1, self->size, self->file);
    self->size = 0;
}

void trace_write_event(trace_writer *self, event_kind kind, uint32_t argument) {
    if (self->size > sizeof self->block - EVENT_MAX_SIZE)
        write_block(self);
    uint64_t event = (uint64_t)argument << EVENT_KIND_BITS | kind;
    for (; event >= 0x80; event >>= 7)
        self->block[self->size++] = event | 0x80;
    self->block[self->size++] = event;
}

void trace_write_end(trace_writer *self) {
    if (self->size > 0)
        write_block(self);
    write_block(self);
}
