#include "harness/trace/record/recordings.h"

#include "harness/support/message.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>

recordings recordings_new(const char *out) {
    FILE *file = fopen(out, "wbxe");
    if (!file && errno == EEXIST)
        refuse("%s exists already; remove it or choose another --out", out);
    if (!file)
        refuse("cannot create %s: %s", out, g_strerror(errno));
    trace_write_header(&(trace_writer){0}, file);
    fclose(file);
    return (recordings){out, .all = g_ptr_array_new()};
}

static void note_error(recordings *self, bool failed) {
    if (failed && !self->error)
        self->error = errno;
}

/* Says which of `names` the library is, as "libNAME" or "libarpool-objc-NAME", if any. */
static void emit_name(translator *into, event_kind kind, const char *const *names,
                      const char *library) {
    g_autofree char *stem = g_strndup(library, strnlen(library, SPOOL_NAME));
    g_strdelimit(stem, ".", '\0');
    const char *name = g_str_equal(stem, "libc")                   ? "system"
                       : g_str_equal(stem, "libgnustep-base")      ? "gnustep"
                       : g_str_has_prefix(stem, "libarpool-objc-") ? strrchr(stem, '-') + 1
                       : g_str_has_prefix(stem, "lib")             ? stem + strlen("lib")
                                                                   : "";
    for (uint32_t position = 0; names[position]; position++)
        if (g_str_equal(names[position], name))
            translator_emit(into, kind, position);
}

recording *recordings_find(recordings *self, const spool_ring *ring) {
    for (guint i = 0; i < self->all->len; i++)
        if (((recording *)self->all->pdata[i])->process == ring->process)
            return self->all->pdata[i];
    g_autofree char *folder = g_path_get_dirname(self->out);
    g_autofree char *path = g_build_filename(folder, "poolbench-XXXXXX.trace", NULL);
    int descriptor = g_mkstemp_full(path, O_WRONLY | O_CLOEXEC, 0666);
    note_error(self, descriptor < 0);
    if (descriptor < 0)
        return NULL;
    recording *added = g_new(recording, 1);
    *added = (recording){ring->process, g_strndup(ring->program, SPOOL_NAME),
                         g_steal_pointer(&path), .file = fdopen(descriptor, "wb")};
    added->translator = translator_new(added->file);
    emit_name(added->translator, EVENT_POOL, trace_pools, ring->runtime);
    emit_name(added->translator, EVENT_ALLOCATOR, trace_allocators, ring->allocator);
    g_ptr_array_add(self->all, added);
    return added;
}

void recording_note_cpu_time(recording *self, uint64_t nanoseconds) {
    const uint64_t longest_step = (1 << 28) - 1;
    clockid_t clock;
    struct timespec used;
    if (clock_getcpuclockid(self->process, &clock) == 0 && clock_gettime(clock, &used) == 0)
        nanoseconds = MAX(nanoseconds, used.tv_sec * UINT64_C(1000000000) + used.tv_nsec);
    const trace_state *state = &self->translator->state;
    while (state->cpu_microseconds < nanoseconds / 1000)
        translator_emit(self->translator, EVENT_CPU_TIME,
                        MIN(nanoseconds / 1000 - state->cpu_microseconds, longest_step));
}

static uint64_t merit(const recordings *self, const recording *each) {
    const trace_state *state = &each->translator->state;
    return !state->autoreleases ? 0 : each->process == self->program ? UINT64_MAX : state->events;
}

static void make_best(recordings *self, recording *chosen) {
    note_error(self, self->best && rename(self->out, self->best->path) != 0);
    note_error(self, rename(chosen->path, self->out) != 0);
    self->best = chosen;
}

/* Returns the size of its file. */
static uint64_t close_recording(recordings *self, recording *closed) {
    translator_free(closed->translator);
    uint64_t bytes = ftello(closed->file);
    note_error(self, ferror(closed->file) | fclose(closed->file));
    g_ptr_array_remove(self->all, closed);
    g_free(closed->program);
    g_free(closed->path);
    g_free(closed);
    return bytes;
}

static void drop(recordings *self, recording *dropped) {
    const trace_state *state = &dropped->translator->state;
    self->left_out += state->autoreleases > 0;
    self->left_out_events += state->events;
    remove(dropped->path);
    close_recording(self, dropped);
}

void recordings_flush(recordings *self) {
    for (guint i = 0; i < self->all->len; i++) {
        recording *each = self->all->pdata[i];
        trace_write_flush(&each->translator->writer);
        note_error(self, ferror(each->file));
        self->saw_pools |= each->translator->state.events > 0;
        if (!self->best || merit(self, each) > merit(self, self->best))
            make_best(self, each);
    }
    for (guint i = self->all->len; i-- > 0;) {
        recording *each = self->all->pdata[i];
        if (each != self->best && !each->rings && kill(each->process, 0) != 0 && errno == ESRCH)
            drop(self, each);
    }
}

static void say_choice(const recordings *self, uint64_t kept_events) {
    if (self->best->process != self->program)
        say("the program itself used no pool; recording its child '%s'", self->best->program);
    if (self->left_out)
        say("left out %u other process%s that used pools, with %.0f%% of all events",
            self->left_out, self->left_out > 1 ? "es" : "",
            100.0 * self->left_out_events / (self->left_out_events + kept_events));
}

recording_totals recordings_finish(recordings *self) {
    recordings_flush(self);
    for (guint i = self->all->len; i-- > 0;)
        if (self->all->pdata[i] != self->best)
            drop(self, self->all->pdata[i]);
    recording_totals totals = {0};
    if (self->best) {
        const trace_state *state = &self->best->translator->state;
        totals = (recording_totals){state->events, state->autoreleases, state->threads.count, 0};
        if (totals.autoreleases)
            say_choice(self, totals.events);
        totals.bytes = close_recording(self, self->best);
    }
    if (!totals.autoreleases)
        remove(self->out);
    g_ptr_array_unref(self->all);
    return totals;
}
