#include "tests/trace/fuzz.h"

#include "harness/trace/describe.h"
#include "harness/trace/load.h"
#include "workloads/trace/write.h"

/* Follows the steps as a replay does, up to their STEP_RETURN, which it returns. */
static const trace_step *check_steps(const trace *self, const trace_step *step, size_t floor) {
    for (size_t depth = floor;; step++) {
        g_assert_true(step < self->steps + self->step_count);
        size_t number = step->number;
        if (step->kind == STEP_RETURN) {
            g_assert_true(floor > 0 || depth == 0);
            return step;
        }
        if (step->kind == STEP_AUTORELEASE) {
            g_assert_true(depth > 0 && number < self->object_count);
        } else if (step->kind == STEP_PUSH) {
            g_assert_true(number == depth && number < self->level_count);
            depth++;
        } else {
            g_assert_true(number >= floor && number < depth);
            if (step->kind == STEP_DRAIN)
                step = check_steps(self, step + 1, depth);
            depth = number;
        }
    }
}

static void check_file(const void *bytes, size_t size) {
    FILE *file = fmemopen((void *)bytes, size, "rb");
    trace_error error;
    g_autoptr(trace) loaded = trace_read(file, &error);
    fclose(file);
    if (!loaded) {
        g_assert_true(error.cause && error.offset <= size);
        return;
    }
    g_assert_true(loaded->bytes <= size && loaded->step_count <= 3 * loaded->events + 1);
    g_assert_true(check_steps(loaded, loaded->steps, 0) == &loaded->steps[loaded->step_count - 1]);
    json_auto_t *about = trace_describe(loaded, "fuzz");
    g_assert_nonnull(about);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    check_file(bytes, size);

    g_autofree char *sealed = NULL;
    size_t sealed_size;
    FILE *file = open_memstream(&sealed, &sealed_size);
    trace_writer writer;
    trace_write_header(&writer, file);
    trace_write_event(&writer, EVENT_MARK, MARK_THREAD);
    for (size_t i = 0; i < size; i++)
        trace_write_event(&writer, bytes[i] % (1 << EVENT_KIND_BITS), bytes[i] >> EVENT_KIND_BITS);
    trace_write_end(&writer);
    fclose(file);
    check_file(sealed, sealed_size);
    return 0;
}
