/* Identity. A pending entry keeps its object alive, so an address met again while it is pending is
 * the same object. Once a drain may have released it, the address proves nothing, and counts as a
 * new object. No pool can tell the difference, and it holds for any allocator. */
#include "harness/trace/translate.h"

#include <glib.h>
#include <stdbool.h>

typedef struct {
    gpointer address;
    guint previous; /* the position of the same object's entry before this one, or 0 */
} pending_entry;

typedef struct {
    gpointer token;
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
    GArray *entries, *pools, *drains;
    GHashTable *alive;     /* address to the position, from 1, of its newest entry */
    guint unwatched_depth; /* pools below this depth may be drained unseen */
    gpointer return_value; /* held back until the next call shows whether it is claimed */
} translator;

#define ENTRY(self, i) (&g_array_index((self)->entries, pending_entry, i))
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

static void push(translator *self, gpointer token) {
    emit(self, EVENT_MARK, MARK_PUSH);
    open_pool pool = {token, self->entries->len};
    g_array_append_val(self->pools, pool);
}

static bool top_pool_keeps_objects_alive(const translator *self) {
    const open_drain *drain = innermost_drain(self);
    return self->pools->len >= self->unwatched_depth && (!drain || self->pools->len > drain->depth);
}

static void autorelease(translator *self, gpointer address) {
    pending_entry entry = {NULL, GPOINTER_TO_UINT(g_hash_table_lookup(self->alive, address))};
    guint position = self->entries->len + 1;
    emit(self, EVENT_AUTORELEASE, entry.previous ? position - entry.previous : 0);
    if (top_pool_keeps_objects_alive(self)) {
        entry.address = address;
        g_hash_table_insert(self->alive, address, GUINT_TO_POINTER(position));
    }
    g_array_append_val(self->entries, entry);
}

/* The entries from `first` on no longer show that their objects are alive. */
static void forget_entries(translator *self, guint first) {
    for (guint i = self->entries->len; i-- > first;) {
        pending_entry *entry = ENTRY(self, i);
        if (entry->address && entry->previous)
            g_hash_table_insert(self->alive, entry->address, GUINT_TO_POINTER(entry->previous));
        else if (entry->address)
            g_hash_table_remove(self->alive, entry->address);
        entry->address = NULL;
    }
}

static void stop_trusting_open_pools(translator *self) {
    if (g_hash_table_size(self->alive) > 0)
        forget_entries(self, 0);
    self->unwatched_depth = self->pools->len + 1;
}

static void end_drain(translator *self) {
    open_drain drain = *innermost_drain(self);
    if (drain.is_quiet) {
        trace_write_event(self->out, EVENT_POP, drain.depth - drain.level);
    } else {
        trace_write_event(self->out, EVENT_MARK, MARK_DRAINED);
        forget_entries(self, POOL(self, drain.level)->entries_below); /* pools left open in it */
    }
    open_pool pool = *POOL(self, drain.level);
    g_array_set_size(self->entries, pool.entries_below);
    g_array_set_size(self->pools, drain.level);
    g_array_set_size(self->drains, self->drains->len - 1);
    self->unwatched_depth = MIN(self->unwatched_depth, drain.level + 1);
    if (drain.reopens)
        push(self, pool.token);
}

static void begin_drain(translator *self, gpointer token, bool reopens) {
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
    forget_entries(self, POOL(self, drain.level)->entries_below);
    g_array_append_val(self->drains, drain);
}

static void finish_drain(translator *self, gpointer token) {
    guint count = self->drains->len;
    while (count > 0 && POOL(self, DRAIN(self, count - 1)->level)->token != token)
        count--;
    while (count > 0 && self->drains->len >= count)
        end_drain(self);
}

/* A return value that the very next call claims never reaches a pool. */
static void settle_return_value(translator *self, gpointer claimed) {
    gpointer value = g_steal_pointer(&self->return_value);
    if (value && value != claimed)
        autorelease(self, value);
}

static void translate_call(translator *self, uint64_t call) {
    call_kind kind = call % (1 << CALL_KIND_BITS);
    gpointer address = GSIZE_TO_POINTER(call >> CALL_KIND_BITS);
    settle_return_value(self, kind == CALL_CLAIM ? address : NULL);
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
    g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(pending_entry));
    g_autoptr(GArray) pools = g_array_new(FALSE, FALSE, sizeof(open_pool));
    g_autoptr(GArray) drains = g_array_new(FALSE, FALSE, sizeof(open_drain));
    g_autoptr(GHashTable) alive = g_hash_table_new(NULL, NULL);
    translator self = {
        .out = out, .entries = entries, .pools = pools, .drains = drains, .alive = alive};

    emit(&self, EVENT_MARK, MARK_THREAD);
    for (uint32_t next = 1; next; chunk += next) {
        next = chunk->next; /* read first: a chunk that has a successor is complete */
        for (uint32_t i = 0, count = chunk->count; i < count; i++)
            translate_call(&self, chunk->calls[i]);
    }
    settle_return_value(&self, NULL);
    while (drains->len)
        end_drain(&self);
}
