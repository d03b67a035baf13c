#include "workloads/trace/decode.h"

#include <stdlib.h>

/* Doubles an array. Null, with the array left as it was, when memory runs out. */
static void *grow(decoder *self, void *items, size_t *capacity, size_t item_size) {
    size_t larger = *capacity ? 2 * *capacity : 256;
    void *moved = reallocarray(items, larger, item_size);
    if (moved)
        *capacity = larger;
    else
        self->failure = "there is not enough memory for this trace";
    return moved;
}

static inline void stack_push(decoder *self, number_stack *stack, uint32_t number) {
    if (stack->count == stack->capacity) {
        uint32_t *items = grow(self, stack->items, &stack->capacity, sizeof *items);
        if (!items)
            return;
        stack->items = items;
    }
    stack->items[stack->count++] = number;
}

static inline void add_step(decoder *self, step_kind kind, uint32_t number) {
    trace *out = self->trace;
    if (out->step_count == self->step_capacity) {
        trace_step *steps = grow(self, out->steps, &self->step_capacity, sizeof *steps);
        if (!steps)
            return;
        out->steps = steps;
    }
    out->steps[out->step_count++] = (trace_step){kind, number};
}

static size_t open_pools(const decoder *self) {
    return self->pool_entries.count;
}

static void push(decoder *self) {
    add_step(self, STEP_PUSH, open_pools(self));
    stack_push(self, &self->pool_entries, self->entries.count);
    stack_push(self, &self->pool_objects, self->objects);
    if (open_pools(self) > self->trace->level_count)
        self->trace->level_count = open_pools(self);
}

static void autorelease(decoder *self, uint64_t distance) {
    if (distance > self->entries.count) {
        self->failure = "damaged: an autorelease repeats an object that is not pending";
        return;
    }
    if (open_pools(self) == 0) {
        push(self);
        self->has_implicit_pool = true;
    }
    uint32_t object =
        distance ? self->entries.items[self->entries.count - distance] : self->objects++;
    stack_push(self, &self->entries, object);
    add_step(self, STEP_AUTORELEASE, object);
    self->trace->autoreleases++;
    if (self->objects > self->trace->object_count)
        self->trace->object_count = self->objects;
}

static void end_pools(decoder *self, uint32_t level) {
    self->entries.count = self->pool_entries.items[level];
    self->objects = self->pool_objects.items[level];
    self->pool_entries.count = self->pool_objects.count = level;
}

/* A dealloc may pop only the pools that were pushed during its drain. */
static bool can_pop(decoder *self, uint64_t pools) {
    const number_stack *drains = &self->drains;
    size_t floor = drains->count ? drains->items[drains->count - 1] : self->has_implicit_pool;
    if (pools == 0 || pools > open_pools(self) - floor)
        self->failure = "damaged: a pop ends a pool that is not open";
    return !self->failure;
}

static void pop(decoder *self, uint32_t level) {
    add_step(self, STEP_POP, level);
    end_pools(self, level);
}

static void begin_drain(decoder *self, uint32_t level) {
    if (self->drains.count / 2 == TRACE_MAX_NESTED_DRAINS) {
        self->failure = "drains nest deeper than the limit of 4096";
        return;
    }
    add_step(self, STEP_DRAIN, level);
    stack_push(self, &self->drains, level);
    stack_push(self, &self->drains, open_pools(self));
}

static void end_drain(decoder *self) {
    add_step(self, STEP_RETURN, 0);
    self->drains.count -= 2;
    end_pools(self, self->drains.items[self->drains.count]);
}

static void end_thread(decoder *self) {
    while (self->drains.count)
        end_drain(self);
    if (open_pools(self))
        pop(self, 0);
    self->has_implicit_pool = false;
}

static void mark(decoder *self, uint64_t which) {
    if (which == MARK_PUSH)
        push(self);
    else if (which != MARK_DRAINED)
        self->failure = "damaged: unknown event";
    else if (self->drains.count)
        end_drain(self);
    else
        self->failure = "damaged: a drain ends that never began";
}

void decode_event(decoder *self, event_kind kind, uint64_t argument) {
    if (++self->trace->events > TRACE_MAX_EVENTS) {
        self->failure = "more events than the limit of 250 million";
    } else if (kind == EVENT_MARK && argument == MARK_THREAD) {
        end_thread(self);
        self->trace->threads++;
    } else if (self->trace->threads == 0) {
        self->failure = "damaged: an event comes before the first thread";
    } else if (kind == EVENT_AUTORELEASE) {
        autorelease(self, argument);
    } else if (kind == EVENT_MARK) {
        mark(self, argument);
    } else if (can_pop(self, argument)) {
        (kind == EVENT_POP ? pop : begin_drain)(self, open_pools(self) - argument);
    }
}

void decode_finish(decoder *self) {
    if (!self->failure) {
        end_thread(self);
        add_step(self, STEP_RETURN, 0);
    }
    free(self->entries.items);
    free(self->pool_entries.items);
    free(self->pool_objects.items);
    free(self->drains.items);
}
