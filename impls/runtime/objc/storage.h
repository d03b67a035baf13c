/* Heap storage for blocks and their cells: an arpool_allocation, an object header, then a body
 * of any size and alignment. */
#pragma once

#include <arpool/detail/prefix.h>
#include <arpool/object.h>

#ifdef __GLIBC__
#include <sys/single_threaded.h>
#define PROCESS_HAS_ONE_THREAD __libc_single_threaded
#else
#define PROCESS_HAS_ONE_THREAD false
#endif

/* Sizes vary, so the class has only the header's. */
#define STORAGE_CLASS(its_name, dispose)                                                           \
    { .name = (its_name), .size = sizeof(arpool_object), .dealloc = (dispose) }

void storage_copy_large(void *to, const void *from, size_t size);

ARPOOL_INLINE void *storage_body(void *header) {
    return (arpool_object *)header + 1;
}

ARPOOL_INLINE arpool_object *storage_header(const void *body) {
    return (arpool_object *)body - 1;
}

/* The ABI does not record an alignment. But the original has it, and a capture that needs it lies
 * at least that far into the body. For a small body it is quicker to assume the worst. */
ARPOOL_INLINE size_t storage_alignment(const void *original, size_t body_size) {
    enum { SMALL = 64 };
    if (ARPOOL_LIKELY(body_size <= SMALL))
        return SMALL / 2;
    size_t bound = (uintptr_t)original | (size_t)1 << (63 - __builtin_clzl(body_size - 1));
    bound &= -bound;
    return bound > ARPOOL_MALLOC_ALIGNMENT ? bound : ARPOOL_MALLOC_ALIGNMENT;
}

/* Returns room for a copy of the original, uninitialised. */
ARPOOL_INLINE void *storage_new(const arpool_class *cls, uint64_t count, const void *original,
                                size_t body_size) {
    size_t alignment = storage_alignment(original, body_size);
    size_t most_in_front = sizeof(arpool_object) + alignment;
    arpool_allocation place = arpool_allocate(most_in_front + body_size);
    if (ARPOOL_UNLIKELY(!place.memory))
        arpool_fatal("out of memory for a block of %zu bytes", body_size);
    arpool_object *header =
        storage_header((void *)(((uintptr_t)place.memory + most_in_front) & -alignment));
    *arpool_allocation_of(header) = place;
    *header = (arpool_object){(uintptr_t)cls | ARPOOL_ISA_PREFIX, ARPOOL_REFS_ATOMIC | count};
    return storage_body(header);
}

/* The source was written a moment ago, and the copy is about to be read, field by field. A load
 * wider than the store before it must wait for that to reach the cache. So a small body is loaded
 * an int at a time and stored a pointer at a time. */
ARPOOL_INLINE void storage_copy(void *to, const void *from, size_t start, size_t end) {
    enum { SMALL = 64 };
    typedef uint32_t __attribute__((may_alias)) half;
    if (ARPOOL_UNLIKELY(end - start > SMALL || end % sizeof(half) || ARPOOL_SANITIZED ||
                        __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__)) {
        storage_copy_large((char *)to + start, (const char *)from + start, end - start);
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
    if (PROCESS_HAS_ONE_THREAD && !(header->refs & ARPOOL_REFS_DEAD))
        header->refs++;
    else
        arpool_count_raise(header, 1);
}

/* A header's count is always atomic, and most often 1. */
ARPOOL_INLINE bool storage_drop(arpool_object *header) {
    uint64_t refs = arpool_refs(header);
    if (ARPOOL_LIKELY(arpool_holds_all(header, refs, 1)))
        return true;
    if (!PROCESS_HAS_ONE_THREAD || (refs & ARPOOL_REFS_COUNT) <= 1)
        return arpool_count_subtract(header, 1) == 1;
    header->refs--;
    return false;
}

ARPOOL_INLINE void storage_release(const void *body, const arpool_class *cls, bool has_helpers) {
    arpool_object *header = storage_header(body);
    if (!storage_drop(header))
        return;
    if (arpool_needs_slow_destroy(header->isa, ARPOOL_THREAD->fast_levels)) {
        arpool_destroy_slow(header);
        return;
    }
    arpool_mark_dying(header);
    if (arpool_run_dealloc(header, has_helpers ? cls->dealloc : NULL))
        arpool_deallocate(*arpool_allocation_of(header));
}
