#include "harness/trace/load.h"

#include "harness/support/message.h"
#include "harness/support/values.h"

#include <errno.h>
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

static trace_events *open_events(const char *path) {
    FILE *file = fopen(path, "rbe");
    if (!file)
        refuse("cannot read %s: %s", path, g_strerror(errno));
    return events_new(file);
}

static void close_events(trace_events *events, const char *path) {
    if (events->reader.failure)
        refuse("%s: offset %zu: %s", path, events->reader.offset, events->reader.failure);
    fclose(events->reader.file);
    events_free(events);
}

json_t *trace_load_description(const char *path) {
    trace_events *events = open_events(path);
    json_t *description = trace_describe(events, path);
    close_events(events, path);
    if (json_is_true(json_object_get(description, "truncated")))
        say("%s is truncated; using its %.0f whole events, up to offset %.0f", path,
            member_number(description, "events"), member_number(description, "bytes"));
    return description;
}

trace *trace_load(const char *path) {
    trace_events *events = open_events(path);
    trace *decoded = trace_decode(events, REPLAY_MAX_EVENTS);
    close_events(events, path);
    return decoded;
}

char *trace_share(const trace *self) {
    signal(SIGXFSZ, SIG_IGN); /* so that a limit on file size is an error like any other */
    int shared = memfd_create("poolbench-steps", MFD_CLOEXEC);
    FILE *file = fdopen(dup(shared), "wb");
    if (file) {
        fwrite(self, sizeof *self, 1, file);
        fwrite(self->steps, sizeof *self->steps, self->step_count, file);
        fwrite(self->fields, sizeof *self->fields, self->field_count, file);
    }
    if (!file || ferror(file) | fclose(file))
        refuse("cannot keep a trace's steps in shared memory: %s", g_strerror(errno));
    return g_strdup_printf("/proc/%d/fd/%d", getpid(), shared);
}

trace *trace_map(const char *shared_path) {
    static GMappedFile *mapped; /* for as long as the sample runs */
    if (!(mapped = g_mapped_file_new(shared_path, FALSE, NULL)))
        return NULL;
    trace *stored = (trace *)g_mapped_file_get_contents(mapped);
    trace *self = g_memdup2(stored, sizeof *self);
    self->steps = (trace_step *)(stored + 1);
    self->fields = (uint32_t *)(self->steps + self->step_count);
    return self;
}
