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

/* The bin may be null. */
ARPOOL_INLINE void arpool_bin_keep_or_free(arpool_cache_bin *bin, void *memory) {
    if (!bin || !bin->room) {
        free(memory);
        return;
    }
    bin->room--;
    *(arpool_bin_link *)memory = (uintptr_t)bin->first;
    bin->first = memory;
}

/* Frees what the bins hold, and the array of them. */
ARPOOL_INLINE void arpool_bins_free(arpool_cache_bin *bins, size_t count) {
    for (size_t i = 0; bins && i < count; i++)
        while (bins[i].first)
            free(arpool_bin_take(&bins[i]));
    free(bins);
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

/* Sizes of the blocks runtime's memory are multiples of its step. */
enum { ARPOOL_BLOCK_STEP = 16, ARPOOL_BLOCK_BINS = 26 };

ARPOOL_INLINE arpool_cache_bin *arpool_block_bin_for(size_t size) {
    arpool_cache_bin *bins = ARPOOL_THREAD->block_cache;
    size_t steps = size / ARPOOL_BLOCK_STEP;
    return ARPOOL_LIKELY(bins && steps < ARPOOL_BLOCK_BINS) ? bins + steps : NULL;
}

/* Where an object's memory starts, and the size that picks its bin. */
typedef struct {
    void *memory;
    size_t size;
} arpool_allocation;

/* As the alignment of a class: an arpool_allocation for the block bins precedes each object. */
#define ARPOOL_PLACED_BY_HAND SIZE_MAX
