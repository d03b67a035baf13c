/* Pools drain in different orders, so the steps must be safe in any. They are, because no release
 * comes earlier than it did in the program, and no birth or retain comes later:
 *
 * - A dealloc keeps only its releases, as the fields of its object. All else that it did is moved
 *   ahead of the release or the pop that ran it.
 * - One thread takes the steps of all, in their recorded order. It has one stack of pools, which
 *   goes to the busiest thread. Each pool of another is pushed and filled just before its pop.
 *
 * In format 1 no object dies, so what happened in a drain stays there. */
#include "harness/trace/decode.h"

/* Deeper than this, arpool may put off the dealloc that would take a drain's steps. */
enum { KEPT_DRAINS = 16 };

typedef struct {
    uint32_t birth;      /* of the object that is dying */
    size_t fields_below; /* in its thread's `fields` */
    bool awaits_release; /* the release that began it is a step, still to be added */
} open_dealloc;

typedef struct {
    ARRAY(open_dealloc) deallocs;
    ARRAY(uint32_t) fields; /* of those deallocs */
    ARRAY(trace_step) held; /* the pushes and autoreleases of a thread that has no stack */
    size_t autoreleases;
} thread_steps;

typedef struct {
    trace_state *state;
    size_t kept_drains; /* how deep drains may nest and still keep their events */
    uint32_t stack_owner;

    trace out; /* without its arrays, until the end */
    ARRAY(trace_step) steps;
    ARRAY(uint32_t) fields;
    ARRAY(uint32_t) fields_steps; /* by birth, the position of its STEP_FIELDS */
    ARRAY(thread_steps) threads;
    size_t depth, live_bytes;
} decoder;

static void add_step(decoder *self, step_kind kind, size_t number) {
    ARRAY_ADD(self->steps, (trace_step){kind, number});
}

static void add_to_stack(decoder *self, trace_step step) {
    add_step(self, step.kind, step.kind == STEP_PUSH ? self->depth++ : step.number);
    self->out.level_count = MAX(self->out.level_count, self->depth);
    if (step.kind == STEP_AUTORELEASE_LIVE)
        self->out.live_count = MAX(self->out.live_count, step.number + 1U);
}

static void add_to_pool(decoder *self, thread_steps *thread, step_kind kind, size_t number) {
    trace_step step = {kind, number};
    thread->autoreleases += kind != STEP_PUSH;
    if (self->state->thread == self->stack_owner)
        add_to_stack(self, step);
    else
        ARRAY_ADD(thread->held, step);
}

static void add_pop(decoder *self, thread_steps *thread, size_t level) {
    if (self->state->thread != self->stack_owner) {
        size_t first = thread->held.count - 1, end = thread->held.count;
        while (thread->held.items[first].kind != STEP_PUSH ||
               thread->held.items[first].number != level)
            first--;
        level = self->depth;
        for (size_t i = first; i < end; i++)
            add_to_stack(self, thread->held.items[i]);
        thread->held.count = first;
    }
    if (state_thread(self->state)->frames.count >= self->kept_drains)
        add_step(self, STEP_POP, level);
    else if (ARRAY_LAST(self->steps).kind == STEP_DRAIN)
        ARRAY_LAST(self->steps).kind = STEP_POP;
    else
        add_step(self, STEP_RETURN, 0);
    self->depth = level;
}

static void add_birth(decoder *self, uint32_t size) {
    add_step(self, STEP_BIRTH, size);
    ARRAY_ADD(self->fields_steps, self->steps.count);
    add_step(self, STEP_FIELDS, 0);
    self->live_bytes += size;
    self->out.peak_bytes = MAX(self->out.peak_bytes, self->live_bytes);
}

static void add_release(decoder *self, thread_steps *thread, bool by_pool) {
    const trace_state *state = self->state;
    const traced_object *object = &state->objects.items[state->object];
    const traced_thread *traced = state_thread(state);
    size_t frames_before = traced->frames.count - state->died;
    bool is_field = frames_before && !traced->frames.items[frames_before - 1].is_drain;
    bool is_step = !by_pool && !is_field;
    if (is_field)
        ARRAY_ADD(thread->fields, object->birth);
    if (state->died) {
        ARRAY_ADD(thread->deallocs, (open_dealloc){object->birth, thread->fields.count, is_step});
        self->live_bytes -= object->size;
        self->out.deaths++;
    } else if (is_step) {
        add_step(self, STEP_RELEASE, object->birth);
    }
}

static void end_dealloc(decoder *self, thread_steps *thread) {
    open_dealloc ended = ARRAY_TAKE(thread->deallocs);
    if (thread->fields.count > ended.fields_below) {
        self->steps.items[self->fields_steps.items[ended.birth]].number = self->fields.count;
        for (size_t i = ended.fields_below; i < thread->fields.count; i++)
            ARRAY_ADD(self->fields, thread->fields.items[i]);
        ARRAY_ADD(self->fields, TRACE_END_OF_FIELDS);
        thread->fields.count = ended.fields_below;
    }
    if (ended.awaits_release)
        add_step(self, STEP_RELEASE, ended.birth);
}

/* The state has had the event already. */
static void decode_event(decoder *self, trace_event event) {
    const trace_state *state = self->state;
    if (self->threads.count < state->threads.count)
        ARRAY_ADD(self->threads, (thread_steps){0});
    if (event.kind >= EVENT_THREAD)
        return;

    thread_steps *thread = &self->threads.items[state->thread];
    if (event.kind == EVENT_BIRTH)
        add_birth(self, event.value);
    else if (event.kind == EVENT_RETAIN)
        add_step(self, STEP_RETAIN, state->objects.items[state->object].birth);
    else if (event.kind == EVENT_RELEASE || event.kind == EVENT_POOL_RELEASE)
        add_release(self, thread, event.kind == EVENT_POOL_RELEASE);
    else if (event.kind == EVENT_AUTORELEASE)
        add_to_pool(self, thread, STEP_AUTORELEASE, state->objects.items[state->object].birth);
    else if (event.kind == EVENT_AUTORELEASE_UNSEEN)
        add_to_pool(self, thread, STEP_AUTORELEASE_LIVE, state->object);
    else if (event.kind == EVENT_PUSH)
        add_to_pool(self, thread, STEP_PUSH, state_thread(state)->pools.count - 1);
    else if (event.kind == EVENT_DRAIN && state_thread(state)->frames.count <= self->kept_drains)
        add_step(self, STEP_DRAIN, ARRAY_LAST(state_thread(state)->frames).level);
    else if (event.kind == EVENT_END && state->ended.is_drain)
        add_pop(self, thread, state->ended.level);
    else if (event.kind == EVENT_END)
        end_dealloc(self, thread);
}

static void invent_event(decoder *self, trace_event event) {
    state_apply(self->state, event);
    decode_event(self, event);
}

static void close_frames(decoder *self) {
    while (state_thread(self->state)->frames.count)
        invent_event(self, state_closing_event(self->state));
}

static void close_pools(decoder *self) {
    size_t pools = state_thread(self->state)->pools.count;
    if (pools)
        invent_event(self, (trace_event){EVENT_DRAIN, pools});
    close_frames(self);
}

static void in_each_thread(decoder *self, void (*close)(decoder *)) {
    for (uint32_t number = 0; number < self->threads.count; number++) {
        invent_event(self, (trace_event){EVENT_THREAD, number});
        close(self);
    }
}

/* Ends the program's own steps, and cleans up after it. */
static void finish(decoder *self) {
    const trace_state *state = self->state;
    in_each_thread(self, close_frames);
    size_t deaths = self->out.deaths;
    if (state->births)
        add_step(self, STEP_RETURN, 0);
    in_each_thread(self, close_pools);
    for (size_t i = 0; i < state->objects.count; i++)
        for (uint64_t left = state->objects.items[i].owned; left > 0; left--)
            add_step(self, STEP_RELEASE, state->objects.items[i].birth);
    add_step(self, STEP_RETURN, 0);

    self->out.deaths = deaths;
    self->out.births = state->births;
    self->out.autoreleases = state->autoreleases;
    self->out.cpu_seconds = (double)state->cpu_microseconds / 1e6;
}

/* Frees all but the result. */
static trace *take_result(decoder *self) {
    for (size_t i = 0; i < self->threads.count; i++) {
        free(self->threads.items[i].deallocs.items);
        free(self->threads.items[i].fields.items);
        free(self->threads.items[i].held.items);
    }
    free(self->threads.items);
    free(self->fields_steps.items);
    self->out.steps = self->steps.items;
    self->out.step_count = self->steps.count;
    self->out.fields = self->fields.items;
    self->out.field_count = self->fields.count;
    return g_memdup2(&self->out, sizeof self->out);
}

/* Afterwards `stack_owner` is the busiest thread. */
static trace *decode(trace_events *events, size_t max_events, uint32_t *stack_owner) {
    bool is_old = events->reader.version == 1;
    decoder self = {&events->state, is_old ? KEPT_DRAINS : 0, .stack_owner = *stack_owner};
    ARRAY_ADD(self.fields, TRACE_END_OF_FIELDS); /* of every object that has none */
    for (trace_event event; !self.out.is_partial && events_next(events, &event);) {
        decode_event(&self, event);
        /* It stops where the CPU time is known, unless that is far off. */
        size_t limit = event.kind == EVENT_CPU_TIME ? max_events : 2 * max_events;
        self.out.is_partial = !is_old && events->state.events >= limit;
    }
    if (!events->reader.failure)
        finish(&self);
    for (uint32_t i = 0; i < self.threads.count; i++)
        if (self.threads.items[i].autoreleases > self.threads.items[*stack_owner].autoreleases)
            *stack_owner = i;
    return take_result(&self);
}

trace *trace_decode(trace_events *events, size_t max_events) {
    uint32_t stack_owner = 0;
    g_autoptr(trace) decoded = decode(events, max_events, &stack_owner);
    if (stack_owner != 0 && !events->reader.failure) {
        trace_free(decoded);
        events_restart(events);
        decoded = decode(events, max_events, &stack_owner);
    }
    return events->reader.failure ? NULL : g_steal_pointer(&decoded);
}

void trace_free(trace *self) {
    free(self->steps);
    free(self->fields);
    g_free(self);
}
