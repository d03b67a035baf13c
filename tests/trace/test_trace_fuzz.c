/* Seeded, quick fuzzing of the reader and of the translation that feeds it. */
#include "harness/trace/load.h"
#include "harness/trace/writer.h"
#include "tests/trace/fuzz.h"
#include "tests/trace/simulate.h"

#include <setjmp.h>

#include <cmocka.h>

enum { MOST_CALLS = 500 };

static void fill_randomly(GRand *random, uint8_t *bytes, size_t size) {
    for (size_t i = 0; i < size; i++)
        bytes[i] = g_rand_int(random);
}

static trace *read_bytes(const void *bytes, size_t size, size_t max_events, bool *truncated) {
    FILE *file = fmemopen((void *)bytes, size, "rb");
    g_autoptr(trace_events) events = events_new(file);
    trace *loaded = trace_decode(events, max_events);
    *truncated = events->reader.truncated;
    fclose(file);
    return loaded;
}

static uint8_t *random_trace(uint32_t seed, size_t *size) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    uint8_t calls[MOST_CALLS];
    fill_randomly(random, calls, sizeof calls);
    return g_bytes_unref_to_data(trace_of_calls(calls, sizeof calls), size);
}

static void any_calls_give_a_sound_trace(G_GNUC_UNUSED void **state) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 3000; round++) {
        uint8_t calls[MOST_CALLS];
        fill_randomly(random, calls, sizeof calls);
        assert_int_equal(LLVMFuzzerTestOneInput(calls, round % sizeof calls), 0);
    }
}

static void every_cut_is_noticed_and_every_flipped_bit_refused(G_GNUC_UNUSED void **state) {
    size_t size;
    g_autofree uint8_t *bytes = random_trace(2, &size);
    bool truncated;
    for (size_t cut = sizeof(trace_file_header); cut < size; cut++) {
        g_autoptr(trace) loaded = read_bytes(bytes, cut, REPLAY_MAX_EVENTS, &truncated);
        assert_true(loaded && truncated && steps_are_safe(loaded, cut % 2));
    }
    for (size_t bit = 0; bit < 8 * size; bit++) {
        bytes[bit / 8] ^= 1 << bit % 8;
        assert_null(read_bytes(bytes, size, REPLAY_MAX_EVENTS, &truncated));
        bytes[bit / 8] ^= 1 << bit % 8;
    }
}

static void random_events_are_refused_or_sound(G_GNUC_UNUSED void **state) {
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    const uint8_t pushes[] = {0x03, 0x07}; /* in formats 1 and 2 */
    for (int round = 0; round < 10000; round++) {
        uint8_t events[24];
        for (size_t i = 0; i < sizeof events; i++)
            events[i] =
                g_rand_boolean(random) ? pushes[round % 2] : g_rand_int_range(random, 0, 16);
        assert_int_equal(LLVMFuzzerTestOneInput(events, round / 2 % sizeof events), 0);
    }
}

static void unsafe_steps_are_found(G_GNUC_UNUSED void **state) {
    size_t size;
    g_autofree uint8_t *bytes = random_trace(4, &size);
    g_autoptr(trace) loaded = read_bytes(bytes, size, REPLAY_MAX_EVENTS, &(bool){false});
    size_t tried = 0;
    for (trace_step *step = loaded->steps; step != loaded->steps + loaded->step_count; step++)
        if (step->kind == STEP_RETAIN) {
            step->kind = STEP_RELEASE;
            assert_false(steps_are_safe(loaded, true));
            step->kind = STEP_RETAIN;
            tried++;
        }
    assert_true(tried > 0 && steps_are_safe(loaded, true));
}

static void a_long_trace_is_replayed_up_to_a_known_time(G_GNUC_UNUSED void **state) {
    g_autofree char *bytes = NULL;
    size_t size;
    FILE *file = open_memstream(&bytes, &size);
    trace_writer writer;
    trace_write_header(&writer, file);
    trace_write_event(&writer, (trace_event){EVENT_THREAD, 0});
    for (int i = 1; i <= 100; i++) {
        trace_write_event(&writer, (trace_event){EVENT_BIRTH, 32});
        if (i % 10 == 0)
            trace_write_event(&writer, (trace_event){EVENT_CPU_TIME, 1000000});
    }
    trace_write_end(&writer);
    fclose(file);
    g_autoptr(trace) loaded = read_bytes(bytes, size, 25, &(bool){false});
    assert_true(loaded->is_partial && loaded->births == 30 && loaded->cpu_seconds == 3);
    assert_true(steps_are_safe(loaded, true));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_calls_give_a_sound_trace),
        cmocka_unit_test(every_cut_is_noticed_and_every_flipped_bit_refused),
        cmocka_unit_test(random_events_are_refused_or_sound),
        cmocka_unit_test(unsafe_steps_are_found),
        cmocka_unit_test(a_long_trace_is_replayed_up_to_a_known_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
