/* Heap storage for blocks and their cells: an object header, then a body of any size.
 *
 * Most heap blocks have one owner and a short life. The memory of such a one
 * waits in a small per-thread cache for the next copy.
 */
#pragma once

#include <arpool/object.h>

#include <sys/single_threaded.h>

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
    arpool_object *header =
        ARPOOL_LIKELY(bin->first) ? arpool_bin_take(bin) : storage_allocate(body_size);
    *header = (arpool_object){(uintptr_t)cls, ARPOOL_REFS_ATOMIC | count};
    return storage_body(header);
}

/* The source was written a moment ago, and the copy is about to be read, field by field. A load
 * wider than the store before it must wait for that to reach the cache. So a small body is loaded
 * an int at a time and stored a pointer at a time. */
ARPOOL_INLINE void storage_copy(void *to, const void *from, size_t start, size_t end) {
    enum { SMALL = 64 };
    typedef uint32_t __attribute__((may_alias)) half;
    if (ARPOOL_UNLIKELY(end - start > SMALL || end % sizeof(half) ||
                        __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__)) {
        memcpy((char *)to + start, (const char *)from + start, end - start);
        return;
    }
    const volatile half *source = (const half *)((const char *)from + start);
    for (uint64_t word; start + sizeof word <= end; start += sizeof word, source += 2) {
        word = source[0] | (uint64_t)source[1] << 32;
        memcpy((char *)to + start, &word, sizeof word);
    }
    if (start < end)
        *(half *)((char *)to + start) = *source;
}

/* Until a process starts its second thread, a count needs no atomic instruction. */
ARPOOL_INLINE void storage_retain(const void *body) {
    arpool_object *header = storage_header(body);
    if (__libc_single_threaded && !(header->refs & ARPOOL_REFS_DYING))
        header->refs++;
    else
        arpool_count_raise(header, 1);
}

ARPOOL_INLINE void storage_release(const void *body, const arpool_class *cls, size_t body_size) {
    arpool_object *header = storage_header(body);
    if (__libc_single_threaded && (header->refs & ARPOOL_REFS_COUNT) > 1) {
        header->refs--;
        return;
    }
    if (!arpool_count_drop(header))
        return;
    if (ARPOOL_UNLIKELY(header->isa != (uintptr_t)cls)) { /* a weak reference, or a debug mode */
        arpool_destroy(header);
        return;
    }
    header->refs = ARPOOL_REFS_ATOMIC | ARPOOL_REFS_DYING;
    cls->dealloc(header);
    arpool_bin_keep_or_free(storage_bin_for(body_size), header);
}
