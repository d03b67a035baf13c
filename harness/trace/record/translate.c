/* The runtime's counts are the truth, and ours follow. A class that counts by itself, or two
 * threads that release at once, make the two differ. Retains and releases are then added, so that
 * each object still dies when it did. */
#include "harness/trace/record/translate.h"

#include "harness/trace/record/pending.h"

/* Beside each of the state's frames. */
typedef struct {
    uintptr_t address; /* the token, or the dying object */
    bool reopens;      /* the pool is only being emptied */
} frame_origin;

struct call_stream {
    uint32_t number, thread;
    pending_stack pending;
    ARRAY(uintptr_t) tokens; /* of the state's pools */
    ARRAY(frame_origin) frames;
    size_t unwatched_depth; /* pools below this depth may be drained unseen */
    uintptr_t return_value; /* held back until the next call shows whether it is claimed */
};

void translator_emit(translator *self, event_kind kind, uint32_t value) {
    const char *failure = state_apply(&self->state, (trace_event){kind, value});
    if (failure)
        g_error("the recording made an unsound event: %s", failure);
    trace_write_event(&self->writer, (trace_event){kind, value});
    if (self->state.died) {
        addresses_remove(&self->addresses, self->state.object);
        ARRAY_ADD(self->stream->frames, (frame_origin){0});
    }
}

static const traced_thread *thread_of(const translator *self) {
    return state_thread(&self->state);
}

/* Pools */

static void push(translator *self, uintptr_t token) {
    translator_emit(self, EVENT_PUSH, 0);
    ARRAY_ADD(self->stream->tokens, token);
}

static size_t draining_depth(const translator *self) {
    return thread_of(self)->frames.count ? ARRAY_LAST(thread_of(self)->frames).floor : 0;
}

static void autorelease(translator *self, uintptr_t address) {
    call_stream *stream = self->stream;
    if (!stream->tokens.count)
        push(self, 0);
    uint32_t object = addresses_find(&self->addresses, address);
    if (object != NO_OBJECT) {
        if (!self->state.objects.items[object].owned)
            translator_emit(self, EVENT_RETAIN, object);
        translator_emit(self, EVENT_AUTORELEASE, object);
        return;
    }
    size_t depth = stream->tokens.count;
    bool is_kept_alive = depth >= stream->unwatched_depth && depth > draining_depth(self);
    translator_emit(self, EVENT_AUTORELEASE_UNSEEN, pending_distance(&stream->pending, address));
    pending_add(&stream->pending, is_kept_alive ? address : 0);
}

static void stop_trusting_open_pools(call_stream *stream) {
    if (stream->unwatched_depth <= stream->tokens.count)
        pending_forget(&stream->pending, 0);
    stream->unwatched_depth = MAX(stream->tokens.count, 1) + 1;
}

/* Ends the frames above the first `kept`. Entries that were released unseen go first. */
static void end_frames(translator *self, size_t kept) {
    call_stream *stream = self->stream;
    while (stream->frames.count > kept) {
        trace_event event = state_closing_event(&self->state);
        translator_emit(self, event.kind, event.value);
        if (event.kind != EVENT_END)
            continue;
        frame_origin origin = ARRAY_TAKE(stream->frames);
        if (!self->state.ended.is_drain)
            continue;
        pending_remove(&stream->pending, thread_of(self)->unseen.count);
        stream->tokens.count = self->state.ended.level;
        stream->unwatched_depth = MIN(stream->unwatched_depth, stream->tokens.count + 1);
        if (origin.reopens)
            push(self, origin.address);
    }
}

/* Those inside it were left by a jump. */
static void end_frame_of(translator *self, uintptr_t address, bool is_drain) {
    for (size_t i = self->stream->frames.count; i-- > 0;)
        if (self->stream->frames.items[i].address == address &&
            thread_of(self)->frames.items[i].is_drain == is_drain) {
            end_frames(self, i);
            return;
        }
}

static void begin_drain(translator *self, uintptr_t token, bool reopens) {
    call_stream *stream = self->stream;
    size_t depth = stream->tokens.count;
    while (depth > 0 && stream->tokens.items[depth - 1] != token)
        depth--;
    if (depth == 0) { /* pushed before a fork, or in another thread */
        stop_trusting_open_pools(stream);
        return;
    }
    size_t level = depth - 1;
    for (size_t i = stream->frames.count; i-- > 0 && level < draining_depth(self);) {
        traced_frame frame = thread_of(self)->frames.items[i];
        if (frame.is_drain && frame.level <= level)
            return; /* the pool is already draining */
        if (frame.is_drain)
            end_frames(self, i); /* a dealloc jumped out of it */
    }
    pending_forget(&stream->pending, thread_of(self)->pools.items[level].unseen_below);
    translator_emit(self, EVENT_DRAIN, stream->tokens.count - level);
    ARRAY_ADD(stream->frames, (frame_origin){token, reopens});
}

/* A return value that the very next call claims never reaches a pool. */
static void settle_return_value(translator *self, uintptr_t claimed) {
    uintptr_t value = self->stream->return_value;
    self->stream->return_value = 0;
    if (value && value != claimed)
        autorelease(self, value);
}

/* Objects */

/* False if every reference is in a pool that this thread is not draining. */
static bool drop_reference(translator *self, uint32_t number) {
    const traced_object *object = &self->state.objects.items[number];
    trace_event event = {EVENT_RELEASE, number};
    if (!(object->pooled && state_find_entry(&self->state, number, &event)) && !object->owned)
        return false;
    translator_emit(self, event.kind, event.value);
    return true;
}

static void release(translator *self, uint32_t number) {
    const traced_object *object = &self->state.objects.items[number];
    if (object->owned + object->pooled == 1)
        translator_emit(self, EVENT_RETAIN, number);
    drop_reference(self, number);
}

/* Whether it has died. If not, a pool keeps it in the trace, without its address. */
static bool release_last(translator *self, uint32_t number) {
    while (drop_reference(self, number))
        if (self->state.died)
            return true;
    addresses_remove(&self->addresses, number);
    return false;
}

static void free_object(translator *self, uint32_t number) {
    if (number != NO_OBJECT && release_last(self, number))
        end_frames(self, self->stream->frames.count - 1);
}

static void translate_life(translator *self, call_kind kind, uintptr_t address, uint32_t size) {
    uint32_t number = addresses_find(&self->addresses, address);
    if (kind == CALL_BIRTH || kind == CALL_FREE)
        free_object(self, number);
    if (kind == CALL_BIRTH) {
        translator_emit(self, EVENT_BIRTH, MIN(size, TRACE_LARGEST_OBJECT));
        addresses_add(&self->addresses, address, self->state.object);
    }
    if (number == NO_OBJECT)
        return;
    if (kind == CALL_RETAIN)
        translator_emit(self, EVENT_RETAIN, number);
    else if (kind == CALL_RELEASE)
        release(self, number);
    else if (kind == CALL_LAST_RELEASE && release_last(self, number))
        ARRAY_LAST(self->stream->frames).address = address;
}

/* Streams */

static void stream_free(void *data) {
    call_stream *stream = data;
    pending_free(&stream->pending);
    free(stream->tokens.items);
    free(stream->frames.items);
    g_free(stream);
}

static void switch_stream(translator *self, uint32_t number) {
    self->stream = g_hash_table_lookup(self->streams, GUINT_TO_POINTER(number));
    if (!self->stream) {
        call_stream added = {number, self->state.threads.count, .pending = pending_new()};
        self->stream = g_memdup2(&added, sizeof added);
        g_hash_table_insert(self->streams, GUINT_TO_POINTER(number), self->stream);
    }
    translator_emit(self, EVENT_THREAD, self->stream->thread);
}

void translate_call(translator *self, uint32_t tag, uintptr_t address, uint32_t size) {
    call_kind kind = (tag >> TAG_KIND_SHIFT) % TAG_KINDS;
    if (!self->stream || self->stream->number != tag >> TAG_STREAM_SHIFT)
        switch_stream(self, tag >> TAG_STREAM_SHIFT);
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
    case CALL_RELEASED:
        end_frame_of(self, address, kind == CALL_DRAINED);
        break;
    case CALL_AUTORELEASE:
        autorelease(self, address);
        break;
    case CALL_RETURN:
        self->stream->return_value = address;
        break;
    case CALL_CLAIM:
        break;
    case CALL_THREAD_END:
        stop_trusting_open_pools(self->stream);
        break;
    default:
        translate_life(self, kind, address, size);
    }
}

void translator_end_program(translator *self) {
    GHashTableIter streams;
    g_hash_table_iter_init(&streams, self->streams);
    for (call_stream *each; g_hash_table_iter_next(&streams, NULL, (void **)&each);)
        if (each->return_value) {
            switch_stream(self, each->number);
            settle_return_value(self, 0);
        }
    g_hash_table_remove_all(self->streams);
    self->stream = NULL;
    for (uint32_t number = 0; number < self->addresses.entries.count; number++)
        addresses_remove(&self->addresses, number);
}

translator *translator_new(FILE *file) {
    translator *self = g_new0(translator, 1);
    trace_write_header(&self->writer, file);
    self->addresses = addresses_new();
    self->streams = g_hash_table_new_full(NULL, NULL, NULL, stream_free);
    return self;
}

void translator_free(translator *self) {
    trace_write_end(&self->writer);
    g_hash_table_unref(self->streams);
    addresses_free(&self->addresses);
    state_clear(&self->state);
    g_free(self);
}
