#include "harness/trace/writer.h"

#include <endian.h>
#include <zlib.h>

void trace_write_header(trace_writer *self, FILE *file) {
    *self = (trace_writer){.file = file};
    const trace_file_header header = trace_header_for(TRACE_VERSION);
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

void trace_write_event(trace_writer *self, trace_event event) {
    if (self->size > sizeof self->block - EVENT_MAX_SIZE)
        write_block(self);
    uint64_t number = event_pack(event, &self->last_object);
    for (; number >= 0x80; number >>= 7)
        self->block[self->size++] = number | 0x80;
    self->block[self->size++] = number;
}

void trace_write_flush(trace_writer *self) {
    if (self->size > 0)
        write_block(self);
    fflush(self->file);
}

void trace_write_end(trace_writer *self) {
    trace_write_flush(self);
    write_block(self);
}
