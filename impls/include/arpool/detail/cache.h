/* Freed memory that a thread keeps for reuse: the object cache, and the blocks runtime's bins. */
#pragma once

#include <arpool/detail/count.h>

#include <stdlib.h>

/* Memory of one size, linked through its first word. */
typedef struct arpool_cache_bin {
    void *first;
    size_t room;
} arpool_cache_bin;

typedef uintptr_t __attribute__((may_alias)) arpool_bin_link;

/* The bin must not be empty. */
ARPOOL_INLINE void *arpool_bin_take(arpool_cache_bin *bin) {
    void *memory = bin->first;
    bin->first = (void *)*(arpool_bin_link *)memory;
    bin->room++;
    return memory;
}

/* The bin must have room. */
ARPOOL_INLINE void arpool_bin_keep(arpool_cache_bin *bin, void *memory) {
    bin->room--;
    *(arpool_bin_link *)memory = (uintptr_t)bin->first;
    bin->first = memory;
}

/* A struct that begins with an arpool_object has a multiple of the step as its size. */
enum { ARPOOL_CACHE_STEP = 8, ARPOOL_CACHE_LARGEST = 128, ARPOOL_NOT_CACHED = 1 };

/* Null if this thread keeps no objects of that size. */
ARPOOL_INLINE arpool_cache_bin *arpool_cache_bin_for(size_t size) {
    arpool_cache_bin *bins = ARPOOL_THREAD->object_cache;
    if (!bins || size > ARPOOL_CACHE_LARGEST || size % ARPOOL_CACHE_STEP)
        return NULL;
    return bins + size / ARPOOL_CACHE_STEP;
}

ARPOOL_INLINE void arpool_cache_or_free(void *memory, size_t size) {
    arpool_cache_bin *bin = arpool_cache_bin_for(size);
    if (bin && bin->room)
        arpool_bin_keep(bin, memory);
    else
        free(memory);
}
