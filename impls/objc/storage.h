/* Heap storage for blocks and their cells: an object header, then a body of any size.
 *
 * Most heap blocks have one owner and a short life. Such a one ends without an atomic instruction,
 * and its memory waits in a small per-thread cache for the next copy.
 */
#pragma once

#include <arpool/object.h>

enum { STORAGE_STEP = 16, STORAGE_BINS = 16 };

/* The first bin stands for every body that is too big for the others, and never has room. */
extern ARPOOL_THREAD_LOCAL arpool_cache_bin storage_bins[STORAGE_BINS];

arpool_object *storage_allocate(size_t body_size);

ARPOOL_INLINE size_t storage_steps(size_t body_size) {
    return (body_size + STORAGE_STEP - 1) / STORAGE_STEP;
}

ARPOOL_INLINE arpool_cache_bin *storage_bin_for(size_t body_size) {
    size_t steps = storage_steps(body_size);
    return &storage_bins[steps < STORAGE_BINS ? steps : 0];
}

ARPOOL_INLINE void *storage_body(void *header) {
    return (arpool_object *)header + 1;
}

ARPOOL_INLINE arpool_object *storage_header(const void *body) {
    return (arpool_object *)body - 1;
}

/* Returns the body, uninitialised. */
ARPOOL_INLINE void *storage_new(const arpool_class *cls, uint64_t count, size_t body_size) {
    arpool_cache_bin *bin = storage_bin_for(body_size);
    arpool_object *header = bin->first;
    if (ARPOOL_LIKELY(header)) {
        bin->first = (void *)header->isa;
        bin->room++;
    } else {
        header = storage_allocate(body_size);
    }
    *header = (arpool_object){(uintptr_t)cls, ARPOOL_REFS_ATOMIC | count};
    return storage_body(header);
}

/* The source was written a moment ago, field by field. A load wider than one of those stores has
 * to wait for it to reach the cache, so small bodies are copied in small pieces. */
ARPOOL_INLINE void storage_copy(void *to, const void *from, size_t start, size_t end) {
    enum { WORD = sizeof(uint64_t), FEW_WORDS = 8 * WORD, HALF = sizeof(uint32_t) };
    if (ARPOOL_UNLIKELY(end - start > FEW_WORDS || end % HALF)) {
        memcpy((char *)to + start, (const char *)from + start, end - start);
        return;
    }
    for (; start + WORD <= end; start += WORD)
        memcpy((char *)to + start, (const char *)from + start, WORD);
    if (start < end)
        memcpy((char *)to + start, (const char *)from + start, HALF);
}

ARPOOL_INLINE void storage_retain(const void *body) {
    arpool_count_raise(storage_header(body), 1);
}

/* A weak reference or a debug mode changes the count's flags or the isa, and so the path. */
ARPOOL_INLINE void storage_release(const void *body, const arpool_class *cls, size_t body_size) {
    arpool_object *header = storage_header(body);
    /* Acquire: the writes of those who released before must be visible to a sole owner. */
    if (__atomic_load_n(&header->refs, __ATOMIC_ACQUIRE) != (ARPOOL_REFS_ATOMIC | 1) ||
        ARPOOL_UNLIKELY(header->isa != (uintptr_t)cls)) {
        arpool_release(header);
        return;
    }
    header->refs = ARPOOL_REFS_ATOMIC | ARPOOL_REFS_DYING;
    cls->dealloc(header);
    arpool_cache_bin *bin = storage_bin_for(body_size);
    if (ARPOOL_UNLIKELY(!bin->room)) {
        free(header);
        return;
    }
    bin->room--;
    header->isa = (uintptr_t)bin->first;
    bin->first = header;
}
