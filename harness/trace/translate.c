#include "harness/trace/translate.h"

#include "harness/trace/pending.h"

#include <glib.h>
#include <stdbool.h>

typedef struct {
    uintptr_t token;
    guint entries_below;
} open_pool;

typedef struct {
    guint level;   /* of the pool that was popped */
    guint depth;   /* pools open when it began */
    bool reopens;  /* the pool is only being emptied */
    bool is_quiet; /* no dealloc has made an event, so it may yet be written as a plain pop */
} open_drain;

typedef struct {
    trace_writer *out;
    pending_stack pending;
    GArray *pools, *drains;
    guint unwatched_depth;  /* pools below this depth may be drained unseen */
    uintptr_t return_value; /* held back until the next call shows whether it is claimed */
} translator;

#define POOL(self, i) (&g_array_index((self)->pools, open_pool, i))
#define DRAIN(self, i) (&g_array_index((self)->drains, open_drain, i))

static open_drain *innermost_drain(const translator *self) {
    return self->drains->len ? DRAIN(self, self->drains->len - 1) : NULL;
}

static void emit(translator *self, event_kind kind, uint32_t argument) {
    open_drain *drain = innermost_drain(self);
    if (drain && drain->is_quiet) {
        drain->is_quiet = false;
        trace_write_event(self->out, EVENT_DRAIN, drain->depth - drain->level);
    }
    trace_write_event(self->out, kind, argument);
}

static void push(translator *self, uintptr_t token) {
    emit(self, EVENT_MARK, MARK_PUSH);
    open_pool pool = {token, self->pending.count};
    g_array_append_val(self->pools, pool);
}

static bool top_pool_keeps_objects_alive(const translator *self) {
    const open_drain *drain = innermost_drain(self);
    return self->pools->len >= self->unwatched_depth && (!drain || self->pools->len > drain->depth);
}

static void autorelease(translator *self, uintptr_t address) {
    emit(self, EVENT_AUTORELEASE, pending_distance(&self->pending, address));
    pending_add(&self->pending, top_pool_keeps_objects_alive(self) ? address : 0);
}

static void stop_trusting_open_pools(translator *self) {
    if (self->unwatched_depth <= self->pools->len)
        pending_forget(&self->pending, 0);
    self->unwatched_depth = self->pools->len + 1;
}

static void end_drain(translator *self) {
    open_drain drain = *innermost_drain(self);
    if (drain.is_quiet)
        trace_write_event(self->out, EVENT_POP, drain.depth - drain.level);
    else
        trace_write_event(self->out, EVENT_MARK, MARK_DRAINED);
    open_pool pool = *POOL(self, drain.level);
    pending_remove(&self->pending, pool.entries_below);
    g_array_set_size(self->pools, drain.level);
    g_array_set_size(self->drains, self->drains->len - 1);
    self->unwatched_depth = MIN(self->unwatched_depth, drain.level + 1);
    if (drain.reopens)
        push(self, pool.token);
}

static void begin_drain(translator *self, uintptr_t token, bool reopens) {
    guint depth = self->pools->len;
    while (depth > 0 && POOL(self, depth - 1)->token != token)
        depth--;
    if (depth == 0) { /* pushed before a fork, or in another thread */
        stop_trusting_open_pools(self);
        return;
    }
    open_drain drain = {.level = depth - 1, .reopens = reopens, .is_quiet = true};
    open_drain *outer;
    while ((outer = innermost_drain(self)) && drain.level < outer->level)
        end_drain(self); /* a dealloc jumped out of it */
    if (outer && drain.level < outer->depth)
        return; /* the pool is already draining */
    drain.depth = self->pools->len;
    pending_forget(&self->pending, POOL(self, drain.level)->entries_below);
    g_array_append_val(self->drains, drain);
}

static void finish_drain(translator *self, uintptr_t token) {
    guint count = self->drains->len;
    while (count > 0 && POOL(self, DRAIN(self, count - 1)->level)->token != token)
        count--;
    while (count > 0 && self->drains->len >= count)
        end_drain(self);
}

/* A return value that the very next call claims never reaches a pool. */
static void settle_return_value(translator *self, uintptr_t claimed) {
    uintptr_t value = self->return_value;
    self->return_value = 0;
    if (value && value != claimed)
        autorelease(self, value);
}

static void translate_call(translator *self, uint64_t call) {
    call_kind kind = call % (1 << CALL_KIND_BITS);
    uintptr_t address = call >> CALL_KIND_BITS;
    settle_return_value(self, kind == CALL_CLAIM ? address : 0);
    switch (kind) {
    case CALL_PUSH:
        push(self, address);
        break;
    case CALL_POP:
    case CALL_EMPTY:
        begin_drain(self, address, kind == CALL_EMPTY);
        break;
    case CALL_DRAINED:
        finish_drain(self, address);
        break;
    case CALL_AUTORELEASE:
        autorelease(self, address);
        break;
    case CALL_RETURN:
        self->return_value = address;
        break;
    case CALL_CLAIM:
        break;
    case CALL_THREAD_END:
        stop_trusting_open_pools(self);
        break;
    }
}

void translate_thread(const spool_chunk *chunk, trace_writer *out) {
    g_autoptr(GArray) pools = g_array_new(FALSE, FALSE, sizeof(open_pool));
    g_autoptr(GArray) drains = g_array_new(FALSE, FALSE, sizeof(open_drain));
    translator self = {.out = out, .pending = pending_new(), .pools = pools, .drains = drains};

    emit(&self, EVENT_MARK, MARK_THREAD);
    for (uint32_t next = 1; next; chunk += next) {
        next = chunk->next; /* read first: a chunk that has a successor is complete */
        for (uint32_t i = 0, count = chunk->count; i < count; i++)
            translate_call(&self, chunk->calls[i]);
    }
    settle_return_value(&self, 0);
    while (drains->len)
        end_drain(&self);
    pending_free(&self.pending);
}
