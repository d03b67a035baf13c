#include "pools/flat/chunk.h"

#include <unistd.h>

enum {
    FIRST_CHUNK_BYTES = 4096, /* most threads never need more */
    /* The largest size whose slabs jemalloc reuses as they are. It merges larger ones when they are
     * freed, and the next spike then pays for fresh pages. */
    CHUNK_BYTES = 12 * 1024,
};

/* Lets claim look under the cursor of a thread that has no chunk. */
static const uintptr_t no_chunk[] = {ARPOOL_FLAT_SENTINEL};
#define NO_CURSOR ((uintptr_t *)no_chunk + 1)

ARPOOL_THREAD_LOCAL arpool_flat_state arpool_flat_thread = {.cursor = NO_CURSOR, .top = NO_POOL};

static void drain_at_exit(arpool_exit_hook *hook) {
    (void)hook;
    flat_drain_all();
}

static ARPOOL_THREAD_LOCAL struct {
    chunk *spare;
    arpool_exit_hook exit_hook;
} chunks = {.exit_hook = {.run = drain_at_exit}};

static void enter(chunk *hot, uintptr_t *cursor) {
    arpool_flat_thread.hot = hot;
    arpool_flat_thread.cursor = cursor;
    arpool_flat_thread.limit = hot && !debug_modes ? hot->end : NULL;
}

static chunk *chunk_new(size_t bytes) {
    chunk *fresh = allocated(malloc(bytes), "an autorelease pool");
    fresh->end = (uintptr_t *)((char *)fresh + bytes);
    fresh->sentinel = ARPOOL_FLAT_SENTINEL;
    return fresh;
}

size_t chunks_slots_in_use(void) {
    const chunk *hot = chunk_hot();
    return hot ? hot->slots_beneath + (size_t)(arpool_flat_thread.cursor - hot->slots) : 0;
}

static ARPOOL_COLD void start_thread(void) {
    arpool_at_thread_exit(&chunks.exit_hook);
    /* The kernel's thread ids have at most 22 bits, and need no counter shared between threads. */
    if (!arpool_flat_thread.newest_token)
        arpool_flat_thread.newest_token =
            SERIAL_ZERO | (uintptr_t)gettid() << TOKEN_THREAD_SHIFT | ARPOOL_FLAT_BOUNDARY;
}

void chunk_step_up(void) {
    chunk *next = chunks.spare;
    chunks.spare = NULL;
    if (!chunk_hot())
        start_thread();
    if (!next)
        next = chunk_new(chunk_hot() && !(debug_modes & DEBUG_PAGE_PER_POOL) ? CHUNK_BYTES
                                                                             : FIRST_CHUNK_BYTES);
    next->beneath = chunk_hot();
    next->cursor_beneath = arpool_flat_thread.cursor;
    next->slots_beneath = chunks_slots_in_use();
    enter(next, next->slots);
}

bool chunk_step_down(void) {
    chunk *empty = chunk_hot();
    if (!empty || !empty->beneath)
        return false;
    enter(empty->beneath, empty->cursor_beneath);
    if (chunks.spare || (debug_modes & DEBUG_PAGE_PER_POOL))
        free(empty);
    else
        chunks.spare = empty;
    return true;
}

uintptr_t *chunks_make_room(size_t slots) {
    if (!chunk_hot() || (size_t)(chunk_hot()->end - arpool_flat_thread.cursor) < slots)
        chunk_step_up();
    return arpool_flat_thread.cursor;
}

void arpool_flat_add_slow(uintptr_t slot) {
    uintptr_t *cursor = chunks_make_room(1);
    *cursor = slot;
    arpool_flat_thread.cursor = cursor + 1;
}

/* The pair is never split between chunks. */
void arpool_flat_defer_slow(uintptr_t argument, uintptr_t cleanup) {
    chunks_make_room(2);
    arpool_flat_add_slow(argument);
    arpool_flat_add_slow(cleanup);
}

void arpool_flat_add_all(void *const *objects, size_t count) {
    while (count) {
        uintptr_t *cursor = chunks_make_room(1);
        size_t room = (size_t)(chunk_hot()->end - cursor), taken = count < room ? count : room;
        arpool_flat_thread.cursor = mempcpy(cursor, objects, taken * sizeof *objects);
        objects += taken;
        count -= taken;
    }
}

void chunks_free_all(void) {
    while (chunk_step_down()) {
    }
    free(chunk_hot());
    free(chunks.spare);
    chunks.spare = NULL;
    enter(NULL, NO_CURSOR);
}

static size_t chunk_bytes(const chunk *each) {
    return each ? (size_t)((char *)each->end - (char *)each) : 0;
}

size_t chunks_bytes_held(void) {
    size_t bytes = chunk_bytes(chunks.spare);
    for (const chunk *each = chunk_hot(); each; each = each->beneath)
        bytes += chunk_bytes(each);
    return bytes;
}

chunk_reader chunks_read(void) {
    return (chunk_reader){chunk_hot(), arpool_flat_thread.cursor};
}

const uintptr_t *chunks_read_next(chunk_reader *reader) {
    if (!reader->chunk)
        return NULL;
    const uintptr_t *slot = reader->cursor - 1;
    if (*slot == ARPOOL_FLAT_SENTINEL)
        *reader = (chunk_reader){reader->chunk->beneath, reader->chunk->cursor_beneath};
    else
        reader->cursor = slot - ((*slot & ARPOOL_FLAT_KIND) == ARPOOL_FLAT_CLEANUP);
    return slot;
}
