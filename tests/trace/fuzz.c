#include "tests/trace/fuzz.h"

#include "harness/trace/load.h"
#include "harness/trace/record/translate.h"
#include "tests/trace/simulate.h"

#include <zlib.h>

/* Returns whether the file was accepted. */
static bool check_file(const void *bytes, size_t size) {
    FILE *file = fmemopen((void *)bytes, size, "rb");
    g_autoptr(trace_events) events = events_new(file);
    json_auto_t *about = trace_describe(events, "fuzz");
    g_assert_true(events->reader.offset <= size && !about == !!events->reader.failure);
    events_restart(events);
    g_autoptr(trace) loaded = trace_decode(events, REPLAY_MAX_EVENTS);
    fclose(file);
    g_assert_true(!loaded == !about);
    if (loaded) {
        g_assert_true(loaded->step_count <= 4 * size);
        g_assert_true(steps_are_safe(loaded, true) && steps_are_safe(loaded, false));
    }
    return loaded;
}

/* One block, after the event that begins a thread, and no end. */
static void check_sealed(unsigned version, uint8_t thread, const uint8_t *bytes, size_t size) {
    uint16_t length = MIN(size + 1, UINT16_MAX);
    uint32_t checksum = crc32(crc32(0, &thread, 1), bytes, length - 1);
    trace_file_header header = trace_header_for(version);
    trace_block_header block = {GUINT16_TO_LE(length), GUINT16_TO_LE(length ^ UINT16_MAX),
                                GUINT32_TO_LE(checksum)};
    g_autoptr(GByteArray) file = g_byte_array_new();
    g_byte_array_append(file, (uint8_t *)&header, sizeof header);
    g_byte_array_append(file, (uint8_t *)&block, sizeof block);
    g_byte_array_append(file, &thread, 1);
    g_byte_array_append(file, bytes, length - 1);
    check_file(file->data, file->len);
}

GBytes *trace_of_calls(const uint8_t *bytes, size_t size) {
    char *written;
    size_t written_size;
    FILE *file = open_memstream(&written, &written_size);
    translator *calls = translator_new(file);
    uint32_t stream = 1;
    for (size_t i = 0; i < size; i++) {
        unsigned kind = bytes[i] % TAG_KINDS, argument = bytes[i] / TAG_KINDS;
        if (kind < CALL_KINDS)
            translate_call(calls, stream << TAG_STREAM_SHIFT | kind << TAG_KIND_SHIFT,
                           16 * (1 + argument % 4), argument);
        else if (bytes[i] < UINT8_MAX)
            stream = 1 + argument % 3;
        else
            translator_end_program(calls);
    }
    translator_end_program(calls);
    translator_free(calls);
    fclose(file);
    return g_bytes_new_take(written, written_size);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    check_file(bytes, size);
    check_sealed(1, 0x0b, bytes, size);
    check_sealed(2, 0x17, bytes, size);
    g_autoptr(GBytes) recorded = trace_of_calls(bytes, size);
    g_assert_true(check_file(g_bytes_get_data(recorded, NULL), g_bytes_get_size(recorded)));
    return 0;
}
