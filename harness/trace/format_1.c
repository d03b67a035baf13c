#include "harness/trace/format_1.h"

enum { KIND_BITS = 2, MAX_EVENTS = 250000000 };
enum { KIND_AUTORELEASE, KIND_POP, KIND_DRAIN, KIND_MARK };
enum { MARK_PUSH, MARK_DRAINED, MARK_THREAD };

/* What the last thread left open is closed first. */
static trace_event begin_thread(format_1 *self, const trace_state *state) {
    const traced_thread *last = state->threads.count ? state_thread(state) : NULL;
    self->is_pending = last && last->pools.count;
    if (self->is_pending)
        return last->frames.count ? (trace_event){EVENT_END, 0}
                                  : (trace_event){EVENT_DRAIN, last->pools.count};
    self->threads++;
    self->has_implicit_pool = false;
    return (trace_event){EVENT_THREAD, 0};
}

/* Returns what is wrong, if the state would not notice it. */
static const char *upgrade(format_1 *self, const trace_state *state, trace_event *event) {
    unsigned kind = self->number % (1 << KIND_BITS);
    uint64_t argument = self->number >> KIND_BITS;
    if (self->events > MAX_EVENTS)
        return "more events than the limit of 250 million";
    if (argument > MAX_EVENTS || (kind == KIND_MARK && argument > MARK_THREAD))
        return "damaged: unknown event";
    if (kind == KIND_MARK) {
        *event = argument == MARK_THREAD
                     ? begin_thread(self, state)
                     : (trace_event){argument == MARK_PUSH ? EVENT_PUSH : EVENT_END, 0};
        return NULL;
    }
    size_t pools = self->threads ? state_thread(state)->pools.count : 0;
    if (kind == KIND_AUTORELEASE) {
        self->is_pending = pools == 0;
        self->has_implicit_pool |= self->is_pending;
        *event = (trace_event){self->is_pending ? EVENT_PUSH : EVENT_AUTORELEASE_UNSEEN, argument};
        return NULL;
    }
    *event = (trace_event){EVENT_DRAIN, argument};
    self->ends_drain = kind == KIND_POP;
    return argument + self->has_implicit_pool > pools
               ? "damaged: a pop ends a pool that is not open"
               : NULL;
}

bool format_1_next(format_1 *self, trace_reader *reader, const trace_state *state,
                   trace_event *event) {
    if (self->ends_drain) {
        self->ends_drain = false;
        *event = (trace_event){EVENT_END, 0};
        return true;
    }
    if (!self->is_pending && !trace_reader_next(reader, &self->number))
        return false;
    self->events += !self->is_pending;
    self->is_pending = false;
    reader->failure = upgrade(self, state, event);
    return !reader->failure;
}
