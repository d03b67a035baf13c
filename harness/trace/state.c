#include "harness/trace/state.h"

#define RELEASED_ENTRY UINT32_MAX

static size_t pop_floor(const traced_thread *thread) {
    return thread->frames.count ? ARRAY_LAST(thread->frames).floor : 0;
}

static const char *give_birth(trace_state *self, uint32_t size) {
    if (size > TRACE_LARGEST_OBJECT)
        return "damaged: an object is larger than 256 MiB";
    if (!self->vacant.count) {
        ARRAY_ADD(self->vacant, self->objects.count);
        ARRAY_ADD(self->objects, (traced_object){0});
    }
    self->object = ARRAY_TAKE(self->vacant);
    self->objects.items[self->object] = (traced_object){1, 0, self->births++, size};
    return NULL;
}

static void die_if_unreferenced(trace_state *self, traced_thread *thread) {
    const traced_object *object = &self->objects.items[self->object];
    self->died = object->owned + object->pooled == 0;
    if (self->died) {
        ARRAY_ADD(self->vacant, self->object);
        ARRAY_ADD(thread->frames, (traced_frame){.floor = pop_floor(thread)});
    }
}

static const char *count(trace_state *self, traced_thread *thread, trace_event event) {
    traced_object *object =
        event.value < self->objects.count ? &self->objects.items[event.value] : NULL;
    if (!object || object->owned + object->pooled == 0)
        return "damaged: an event names an object that is not alive";
    self->object = event.value;
    if (event.kind == EVENT_RETAIN) {
        object->owned++;
        return NULL;
    }
    if (!object->owned)
        return "damaged: an object loses a reference that only a pool holds";
    object->owned--;
    if (event.kind == EVENT_RELEASE) {
        die_if_unreferenced(self, thread);
    } else {
        object->pooled++;
        ARRAY_ADD(thread->entries, event.value);
    }
    return NULL;
}

static const char *autorelease_unseen(trace_state *self, traced_thread *thread, uint32_t distance) {
    if (distance > thread->unseen.count)
        return "damaged: an autorelease repeats an object that is not pending";
    self->object =
        distance ? thread->unseen.items[thread->unseen.count - distance] : thread->unseen_objects++;
    ARRAY_ADD(thread->unseen, self->object);
    return NULL;
}

/* How many entries the innermost frame drains, which are the newest; none if it is a dealloc. */
static size_t draining_entries(const traced_thread *thread) {
    if (!thread->frames.count || !ARRAY_LAST(thread->frames).is_drain)
        return 0;
    const traced_pool *pool = &thread->pools.items[ARRAY_LAST(thread->frames).level];
    return thread->entries.count - pool->entries_below;
}

static size_t wrap(size_t position, size_t count) {
    return position < count ? position : position % count;
}

static const char *release_entry(trace_state *self, traced_thread *thread, uint32_t skipped) {
    size_t draining = draining_entries(thread);
    if (skipped >= draining)
        return "damaged: a pool releases an entry that is not being drained";
    traced_frame *drain = &ARRAY_LAST(thread->frames);
    drain->floor = thread->pools.count; /* those that deallocs left open are now its own */
    drain->cursor = wrap(drain->cursor + skipped, draining);
    uint32_t *entry = &thread->entries.items[thread->entries.count - draining + drain->cursor++];
    if (*entry == RELEASED_ENTRY)
        return "damaged: a pool releases an entry twice";
    self->object = *entry;
    *entry = RELEASED_ENTRY;
    self->objects.items[self->object].pooled--;
    die_if_unreferenced(self, thread);
    return NULL;
}

bool state_find_entry(const trace_state *self, uint32_t object, trace_event *release) {
    const traced_thread *thread = state_thread(self);
    size_t draining = draining_entries(thread), first = thread->entries.count - draining;
    for (size_t skipped = 0; skipped < draining; skipped++) {
        size_t position = wrap(ARRAY_LAST(thread->frames).cursor + skipped, draining);
        uint32_t entry = thread->entries.items[first + position];
        if (entry == object || (object == ANY_OBJECT && entry != RELEASED_ENTRY)) {
            *release = (trace_event){EVENT_POOL_RELEASE, skipped};
            return true;
        }
    }
    return false;
}

trace_event state_closing_event(const trace_state *self) {
    trace_event event = {EVENT_END, 0};
    state_find_entry(self, ANY_OBJECT, &event);
    return event;
}

static const char *begin_drain(traced_thread *thread, uint32_t pools) {
    size_t depth = thread->pools.count;
    if (pools == 0 || pools > depth - pop_floor(thread))
        return "damaged: a pop ends a pool that is not open";
    ARRAY_ADD(thread->frames, (traced_frame){true, depth, depth - pools, 0});
    return NULL;
}

static const char *end_frame(trace_state *self, traced_thread *thread) {
    if (!thread->frames.count)
        return "damaged: a drain or a dealloc ends that never began";
    if (state_closing_event(self).kind != EVENT_END)
        return "damaged: a drain ends before it has released its entries";
    self->ended = ARRAY_TAKE(thread->frames);
    if (self->ended.is_drain) {
        traced_pool pool = thread->pools.items[self->ended.level];
        thread->entries.count = pool.entries_below;
        thread->unseen.count = pool.unseen_below;
        thread->unseen_objects = pool.unseen_objects_below;
        thread->pools.count = self->ended.level;
    }
    return NULL;
}

static const char *apply_in_thread(trace_state *self, traced_thread *thread, trace_event event) {
    if (event.kind == EVENT_AUTORELEASE || event.kind == EVENT_AUTORELEASE_UNSEEN) {
        if (!thread->pools.count)
            return "damaged: an autorelease comes with no pool open";
        self->autoreleases++;
    }
    switch (event.kind) {
    case EVENT_BIRTH:
        return give_birth(self, event.value);
    case EVENT_POOL_RELEASE:
        return release_entry(self, thread, event.value);
    case EVENT_AUTORELEASE_UNSEEN:
        return autorelease_unseen(self, thread, event.value);
    case EVENT_DRAIN:
        return begin_drain(thread, event.value);
    case EVENT_PUSH:
        ARRAY_ADD(thread->pools, (traced_pool){thread->entries.count, thread->unseen.count,
                                               thread->unseen_objects});
        return NULL;
    case EVENT_END:
        return end_frame(self, thread);
    default:
        return count(self, thread, event);
    }
}

static const char *switch_thread(trace_state *self, uint32_t number) {
    if (number > self->threads.count)
        return "damaged: a thread's number skips one";
    if (number == self->threads.count)
        ARRAY_ADD(self->threads, (traced_thread){0});
    self->thread = number;
    return NULL;
}

/* Null for one that a later release added. */
static const char *name_at(const char *const *names, uint32_t position) {
    while (*names && position--)
        names++;
    return *names;
}

const char *state_apply(trace_state *self, trace_event event) {
    self->died = false;
    if (event.kind < EVENT_THREAD) {
        self->events++;
        return self->threads.count ? apply_in_thread(self, state_thread(self), event)
                                   : "damaged: an event comes before the first thread";
    }
    if (event.kind == EVENT_THREAD)
        return switch_thread(self, event.value);
    if (event.kind == EVENT_CPU_TIME)
        self->cpu_microseconds += event.value;
    else if (event.kind == EVENT_POOL)
        self->pool = name_at(trace_pools, event.value);
    else if (event.kind == EVENT_ALLOCATOR)
        self->allocator = name_at(trace_allocators, event.value);
    else
        return "damaged: unknown event";
    return NULL;
}

void state_clear(trace_state *self) {
    for (size_t i = 0; i < self->threads.count; i++) {
        traced_thread *each = &self->threads.items[i];
        free(each->entries.items);
        free(each->unseen.items);
        free(each->pools.items);
        free(each->frames.items);
    }
    free(self->threads.items);
    free(self->objects.items);
    free(self->vacant.items);
}
