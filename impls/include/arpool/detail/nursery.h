/* The nursery's fast paths. core/nursery/slab.h has the design. */
#pragma once

#include <arpool/detail/thread.h>

enum {
    ARPOOL_NURSERY_STEP = 16, /* between size classes, and the alignment */
    ARPOOL_NURSERY_LARGEST = 512,
    ARPOOL_NURSERY_CLASSES = ARPOOL_NURSERY_LARGEST / ARPOOL_NURSERY_STEP + 1,
    ARPOOL_SLAB_BYTES = 16 << 10,
    ARPOOL_ARENA_BYTES = 4 << 20,
};

/* Free memory is linked through its first word. */
typedef uintptr_t __attribute__((may_alias)) arpool_link;

/* A thread's allocator begins with what it will hand out next, by size class. */
typedef struct arpool_heap {
    arpool_link *ready[ARPOOL_NURSERY_CLASSES];
} arpool_heap;

/* Describes a slab. These lie at the start of the arena: at the start of each slab they would all
 * compete for one set of the cache. */
typedef struct __attribute__((aligned(64))) arpool_slab {
    arpool_heap *heap; /* its owner, or null; atomic */
    uint64_t remote;   /* atomic; the other fields are the owner's alone */
    arpool_link *free;
    unsigned used;         /* carved, and not on `free` */
    unsigned carved, size; /* of objects */
    struct arpool_slab *newer, *older;
} arpool_slab;

ARPOOL_API void *arpool_nursery_refill(size_t size_class);
ARPOOL_API void arpool_nursery_free_remote(void *memory);
ARPOOL_API void arpool_nursery_slab_emptied(arpool_slab *slab);

ARPOOL_INLINE size_t arpool_size_class(size_t size) {
    return (size + ARPOOL_NURSERY_STEP - 1) / ARPOOL_NURSERY_STEP;
}

ARPOOL_INLINE arpool_slab *arpool_slab_of(const void *memory) {
    uintptr_t address = (uintptr_t)memory;
    return (arpool_slab *)(address & -(uintptr_t)ARPOOL_ARENA_BYTES) +
           address % ARPOOL_ARENA_BYTES / ARPOOL_SLAB_BYTES;
}

/* Null if the caller must ask malloc. */
ARPOOL_INLINE void *arpool_nursery_allocate(size_t size) {
    ARPOOL_TLS_SPACE arpool_thread_state *thread = ARPOOL_THREAD;
    if ((__builtin_constant_p(size) && size > ARPOOL_NURSERY_LARGEST) ||
        ARPOOL_UNLIKELY(size > thread->nursery_largest))
        return NULL;
    size_t size_class = arpool_size_class(size);
    arpool_link **ready = &thread->heap->ready[size_class], *memory = *ready;
    if (ARPOOL_UNLIKELY(!memory))
        return arpool_nursery_refill(size_class);
    *ready = (arpool_link *)*memory;
    return memory;
}

/* Relaxed: only this thread can make the comparison true, or make it false again. */
ARPOOL_INLINE void arpool_nursery_free(void *memory) {
    arpool_slab *slab = arpool_slab_of(memory);
    if (ARPOOL_UNLIKELY(__atomic_load_n(&slab->heap, __ATOMIC_RELAXED) != ARPOOL_THREAD->heap)) {
        arpool_nursery_free_remote(memory);
        return;
    }
    *(arpool_link *)memory = (uintptr_t)slab->free;
    slab->free = (arpool_link *)memory;
    if (ARPOOL_UNLIKELY(--slab->used == 0))
        arpool_nursery_slab_emptied(slab);
}
