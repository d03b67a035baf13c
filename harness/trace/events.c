#include "harness/trace/events.h"

trace_events *events_new(FILE *file) {
    trace_events *self = g_new0(trace_events, 1);
    trace_reader_start(&self->reader, file);
    return self;
}

void events_restart(trace_events *self) {
    FILE *file = self->reader.file;
    state_clear(&self->state);
    *self = (trace_events){0};
    rewind(file);
    trace_reader_start(&self->reader, file);
}

void events_free(trace_events *self) {
    state_clear(&self->state);
    g_free(self);
}

bool events_next(trace_events *self, trace_event *event) {
    trace_reader *reader = &self->reader;
    uint64_t number;
    if (reader->version == 1) {
        if (!format_1_next(&self->old, reader, &self->state, event))
            return false;
    } else if (trace_reader_next(reader, &number)) {
        *event = event_unpack(number, &self->last_object);
    } else {
        return false;
    }
    reader->failure = state_apply(&self->state, *event);
    return !reader->failure;
}

size_t events_count(const trace_events *self) {
    return self->reader.version == 1 ? self->old.events : self->state.events;
}

size_t events_threads(const trace_events *self) {
    return self->reader.version == 1 ? self->old.threads : self->state.threads.count;
}
