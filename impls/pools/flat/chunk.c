#include "pools/flat/chunk.h"

#include "core/segments.h"

#include <unistd.h>

enum {
    FIBER_FIRST_CHUNK_BYTES = 512, /* a program may have a million fibers */
    FIRST_CHUNK_BYTES = 4096,      /* most threads never need more */
};

/* Lets claim look under the cursor of a thread that has no chunk. */
static const uintptr_t no_chunk[] = {ARPOOL_FLAT_SENTINEL};
#define NO_CURSOR ((uintptr_t *)no_chunk + 1)

ARPOOL_THREAD_LOCAL arpool_flat_state arpool_flat_thread = {.cursor = NO_CURSOR, .top = NO_POOL};

void chunks_switch(void *save, const void *load) {
    static const arpool_flat_state empty = {.cursor = NO_CURSOR, .top = NO_POOL};
    copy_words(save, &arpool_flat_thread, sizeof empty);
    copy_words(&arpool_flat_thread, ((const arpool_flat_state *)load)->top ? load : &empty,
               sizeof empty);
}

static void enter(chunk *hot, uintptr_t *cursor) {
    arpool_flat_thread.hot = hot;
    arpool_flat_thread.cursor = cursor;
    arpool_flat_thread.limit = hot && !debug_modes ? hot->end : NULL;
}

static size_t size_above(const chunk *beneath) {
    if (debug_modes & DEBUG_PAGE_PER_POOL)
        return FIRST_CHUNK_BYTES;
    if (!beneath)
        return running_fiber_stack() ? FIBER_FIRST_CHUNK_BYTES : FIRST_CHUNK_BYTES;
    return (char *)beneath->end - (char *)beneath < FIRST_CHUNK_BYTES ? FIRST_CHUNK_BYTES
                                                                      : segment_best_size();
}

static chunk *chunk_new(chunk *beneath) {
    segment which = {.index = beneath ? beneath->index + 1 : 0, .size = size_above(beneath)};
    chunk *fresh = allocated(segment_new(which, beneath), "an autorelease pool");
    fresh->end = (uintptr_t *)((char *)fresh + which.size);
    fresh->index = which.index;
    fresh->sentinel = ARPOOL_FLAT_SENTINEL;
    return fresh;
}

static segment segment_of(const chunk *each) {
    return (segment){.index = each->index, .size = (size_t)((char *)each->end - (char *)each)};
}

static void chunk_free(chunk *unused) {
    if (unused)
        segment_free(segment_of(unused), unused);
}

size_t chunks_slots_in_use(void) {
    const chunk *hot = chunk_hot();
    return hot ? hot->slots_beneath + (size_t)(arpool_flat_thread.cursor - hot->slots) : 0;
}

/* The kernel's thread ids have at most 22 bits, and need no counter shared between threads. A
 * fiber's stack has a hash of its address in their place. */
static ARPOOL_COLD void start_stack(void) {
    thread_use_pool(ARPOOL_POOL);
    if (arpool_flat_thread.newest_token)
        return;
    uintptr_t fiber = (uintptr_t)running_fiber_stack();
    uintptr_t id =
        fiber ? fiber * UINT64_C(0x9e3779b97f4a7c15) >> 42 | 1 << 21 : (uintptr_t)gettid();
    arpool_flat_thread.newest_token = SERIAL_ZERO | id << TOKEN_STACK_SHIFT | ARPOOL_FLAT_BOUNDARY;
}

void chunk_step_up(void) {
    chunk *next = arpool_flat_thread.spare;
    arpool_flat_thread.spare = NULL;
    if (!chunk_hot())
        start_stack();
    if (!next)
        next = chunk_new(chunk_hot());
    next->entered_early = false;
    next->beneath = chunk_hot();
    next->cursor_beneath = arpool_flat_thread.cursor;
    next->slots_beneath = chunks_slots_in_use();
    enter(next, next->slots);
}

/* Not twice in a row, or unwinding many small pools would step up and down for each. */
void chunk_step_up_early(void) {
    const chunk *spare = arpool_flat_thread.spare;
    if (!spare || spare->entered_early)
        return;
    chunk_step_up();
    chunk_hot()->entered_early = true;
}

bool chunk_step_down(void) {
    chunk *empty = chunk_hot();
    if (!empty || !empty->beneath)
        return false;
    enter(empty->beneath, empty->cursor_beneath);
    /* Keep the older of two empty chunks: the newer would keep malloc from shrinking the heap. */
    chunk_free(arpool_flat_thread.spare);
    arpool_flat_thread.spare = NULL;
    if (debug_modes & DEBUG_PAGE_PER_POOL)
        chunk_free(empty);
    else
        arpool_flat_thread.spare = empty;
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

void flat_restore_release(void *release) {
    arpool_flat_thread.release = (void (*)(void *))release;
}

void arpool_flat_add_foreign_slow(void *object, void (*release)(void *), arpool_site site) {
    if (!arpool_is_object(object))
        return;
    if (debug_modes || !release || !arpool_flat_fits_slot((uintptr_t)object)) {
        arpool_defer_boxed(object, release, ARPOOL_POOL, site);
        return;
    }
    if (arpool_flat_thread.release && arpool_flat_thread.release != release)
        arpool_impl_defer((void *)arpool_flat_thread.release, flat_restore_release);
    arpool_flat_thread.release = release;
    arpool_flat_add_slow((uintptr_t)object + ARPOOL_FLAT_FOREIGN);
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
    chunk_free(arpool_flat_thread.spare);
    chunk_free(chunk_hot());
    arpool_flat_thread.spare = NULL;
    enter(NULL, NO_CURSOR);
}

static size_t chunk_bytes(const chunk *each) {
    return each ? segment_cost(segment_of(each)) : 0;
}

size_t chunks_bytes_held(void) {
    size_t bytes = chunk_bytes(arpool_flat_thread.spare);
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
