/* lazy: a pool whose pop has a bounded pause. Entries lie in a stack of chunks. A pop releases at
 * most a chunk's worth, and moves the chunks above its token to a backlog without reading them.
 *
 * A step releases one chunk of the backlog. Each pop takes a step, and so does each autorelease
 * that starts a new chunk, so the backlog is worked off as fast as it can grow. */
#include <arpool/plugin.h>

enum { CHUNK_BYTES = 4096, SLOTS = CHUNK_BYTES / sizeof(void *) - 3 };

/* Aligned to its size. A token is the top at the push, and rounding it down gives its chunk. */
typedef struct chunk {
    struct chunk *older, *newer;
    size_t length; /* once it is not the hot one */
    void *slots[SLOTS];
} chunk;

static _Thread_local struct {
    void **top, **end;
    chunk *hot, *backlog, *spare;
    size_t chunks;
    bool is_releasing; /* a dealloc's own calls take no step, or steps would nest without bound */
} lazy;

static chunk *chunk_new(void) {
    void *memory = lazy.spare;
    lazy.spare = NULL;
    if (memory)
        return memory;
    if (posix_memalign(&memory, CHUNK_BYTES, CHUNK_BYTES) != 0)
        arpool_fatal("out of memory for a lazy pool");
    lazy.chunks++;
    return memory;
}

static void chunk_free(chunk *unused) {
    lazy.chunks -= unused != NULL;
    free(unused);
}

static chunk *chunk_of(void **token) {
    return (chunk *)(((uintptr_t)token - 1) & -(uintptr_t)CHUNK_BYTES);
}

static void make_hot(chunk *hot, size_t length) {
    lazy.hot = hot;
    lazy.top = hot->slots + length;
    lazy.end = hot->slots + SLOTS;
}

static void grow(void) {
    chunk *next = chunk_new();
    next->older = lazy.hot;
    if (lazy.hot) {
        lazy.hot->newer = next;
        lazy.hot->length = SLOTS;
    }
    make_hot(next, 0);
}

static void put_off_chunks_above(chunk *kept) {
    lazy.hot->length = lazy.top - lazy.hot->slots;
    kept->newer->older = lazy.backlog;
    lazy.backlog = lazy.hot;
    make_hot(kept, SLOTS);
}

static void put_off_entries_above(void **token) {
    chunk *rest = chunk_new();
    rest->length = lazy.top - token;
    memcpy(rest->slots, token, rest->length * sizeof *token);
    rest->older = lazy.backlog;
    lazy.backlog = rest;
    lazy.top = token;
}

/* Takes all that is above the token off the stack, with at most SLOTS releases. A dealloc may add
 * entries and chunks. */
static void unwind(void **token) {
    chunk *home = chunk_of(token);
    arpool_batch batch = arpool_batch_begin();
    for (size_t budget = SLOTS;; budget--) {
        if (ARPOOL_UNLIKELY(lazy.hot != home))
            put_off_chunks_above(home);
        if (lazy.top == token || ARPOOL_UNLIKELY(!budget))
            break;
        arpool_object *object = *--lazy.top;
        if (arpool_count_drop(object))
            arpool_batch_destroy(&batch, object);
    }
    arpool_batch_end(&batch);
    if (ARPOOL_UNLIKELY(lazy.top != token))
        put_off_entries_above(token);
}

/* What these deallocs autorelease is due as well, so they run in a pool of their own. */
static void step(void) {
    chunk *due = lazy.backlog;
    lazy.backlog = due->older;
    void **token = lazy.top;
    arpool_batch batch = arpool_batch_begin();
    for (void **entry = due->slots + due->length; entry != due->slots;) {
        arpool_object *object = *--entry;
        if (arpool_count_drop(object))
            arpool_batch_destroy(&batch, object);
    }
    arpool_batch_end(&batch);
    chunk_free(lazy.spare);
    lazy.spare = due;
    unwind(token);
}

static __attribute__((noinline)) void unwind_and_step(void **token) {
    bool is_nested = lazy.is_releasing;
    lazy.is_releasing = true;
    unwind(token);
    if (lazy.backlog && !is_nested)
        step();
    lazy.is_releasing = is_nested;
}

static __attribute__((noinline)) void grow_and_add(void *object) {
    grow();
    *lazy.top++ = object;
    if (lazy.backlog)
        unwind_and_step(lazy.top);
}

static void *push(void) {
    if (ARPOOL_UNLIKELY(!lazy.top))
        grow();
    return lazy.top;
}

static void autorelease(void *object) {
    if (ARPOOL_UNLIKELY(lazy.top == lazy.end))
        grow_and_add(object);
    else
        *lazy.top++ = object;
}

/* As in flat, the inline part only lowers plain counts, and so makes no call. */
static void pop(void *token) {
    void **top = lazy.top;
    if (ARPOOL_LIKELY(chunk_of(token) == lazy.hot && !lazy.backlog)) {
        while (top != token && arpool_count_try_drop(top[-1], arpool_refs(top[-1])))
            top--;
        lazy.top = top;
        if (top == token)
            return;
    }
    unwind_and_step(token);
}

static void catch_up(void) {
    while (lazy.backlog)
        unwind_and_step(lazy.top);
}

static void thread_end(void) {
    catch_up();
    while (lazy.hot) {
        chunk *older = lazy.hot->older;
        chunk_free(lazy.hot);
        lazy.hot = older;
    }
    chunk_free(lazy.spare);
    memset(&lazy, 0, sizeof lazy);
}

static size_t bytes_held(void) {
    return lazy.chunks * CHUNK_BYTES;
}

const arpool_plugin arpool_plugin_entry = {
    .abi = ARPOOL_PLUGIN_ABI,
    .name = "lazy",
    .summary = "releases a large pool later, in steps of bounded length",
    .promises = ARPOOL_PROMISE_BOUNDED_PAUSE,
    .push = push,
    .autorelease = autorelease,
    .pop = pop,
    .thread_end = thread_end,
    .bytes_held = bytes_held,
    .catch_up = catch_up,
    .max_releases = 3 * SLOTS, /* its own, a step, and what that step's deallocs add */
};
