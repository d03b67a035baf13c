/* Seeded, quick fuzzing of the reader and of the translation that feeds it. */
#include "harness/trace/load.h"
#include "harness/trace/translate.h"
#include "tests/trace/fuzz.h"

#include <setjmp.h>

#include <cmocka.h>

/* Calls in any order, on so few addresses that tokens and objects often match. */
static GBytes *translate_random_calls(GRand *random, uint32_t count) {
    spool_chunk chunk = {.count = count};
    for (uint32_t i = 0; i < count; i++) {
        call_kind kind = g_rand_int_range(random, CALL_PUSH, CALL_THREAD_END + 1);
        chunk.calls[i] = g_rand_int_range(random, 1, 6) << CALL_KIND_BITS | kind;
    }
    char *bytes;
    size_t size;
    FILE *file = open_memstream(&bytes, &size);
    trace_writer writer;
    trace_write_header(&writer, file);
    translate_thread(&chunk, &writer);
    trace_write_end(&writer);
    fclose(file);
    return g_bytes_new_take(bytes, size);
}

static trace *read_bytes(const void *bytes, size_t size) {
    FILE *file = fmemopen((void *)bytes, size, "rb");
    trace *loaded = trace_read(file, &(trace_error){0});
    fclose(file);
    return loaded;
}

static void any_calls_give_a_sound_trace(G_GNUC_UNUSED void **state) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 2000; round++) {
        g_autoptr(GBytes) file = translate_random_calls(random, round % CHUNK_CALLS);
        size_t size;
        const uint8_t *bytes = g_bytes_get_data(file, &size);
        g_autoptr(trace) loaded = read_bytes(bytes, size);
        assert_true(loaded && !loaded->truncated);
        LLVMFuzzerTestOneInput(bytes, size);
    }
}

static void every_cut_is_noticed_and_every_flipped_bit_refused(G_GNUC_UNUSED void **state) {
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    size_t size;
    g_autofree uint8_t *bytes =
        g_bytes_unref_to_data(translate_random_calls(random, CHUNK_CALLS), &size);
    for (size_t cut = sizeof(trace_file_header); cut < size; cut++) {
        g_autoptr(trace) loaded = read_bytes(bytes, cut);
        assert_true(loaded && loaded->truncated);
        LLVMFuzzerTestOneInput(bytes, cut);
    }
    for (size_t bit = 0; bit < 8 * size; bit++) {
        bytes[bit / 8] ^= 1 << bit % 8;
        assert_null(read_bytes(bytes, size));
        bytes[bit / 8] ^= 1 << bit % 8;
    }
}

static void random_events_are_refused_or_sound(G_GNUC_UNUSED void **state) {
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    const uint8_t push = MARK_PUSH << EVENT_KIND_BITS | EVENT_MARK;
    for (int round = 0; round < 50000; round++) {
        uint8_t events[24];
        for (size_t i = 0; i < sizeof events; i++)
            events[i] = g_rand_boolean(random) ? push : g_rand_int_range(random, 0, 13);
        assert_int_equal(LLVMFuzzerTestOneInput(events, round % sizeof events), 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_calls_give_a_sound_trace),
        cmocka_unit_test(every_cut_is_noticed_and_every_flipped_bit_refused),
        cmocka_unit_test(random_events_are_refused_or_sound),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
