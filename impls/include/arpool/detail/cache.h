/* The list operations of an arpool_cache_bin, for the object cache and the blocks runtime's. */
#pragma once

#include <arpool/detail/count.h>

#include <stdlib.h>

typedef uintptr_t __attribute__((may_alias)) arpool_bin_link;

/* The bin must not be empty. */
ARPOOL_INLINE void *arpool_bin_take(arpool_cache_bin *bin) {
    void *memory = bin->first;
    bin->first = (void *)*(arpool_bin_link *)memory;
    bin->room++;
    return memory;
}

ARPOOL_INLINE void arpool_bin_keep_or_free(arpool_cache_bin *bin, void *memory) {
    if (!bin->room) {
        free(memory);
        return;
    }
    bin->room--;
    *(arpool_bin_link *)memory = (uintptr_t)bin->first;
    bin->first = memory;
}

/* Frees what the bin holds. */
ARPOOL_INLINE void arpool_bin_reset(arpool_cache_bin *bin, size_t room) {
    while (bin->first)
        free(arpool_bin_take(bin));
    bin->room = room;
}
