/* The list operations of an arpool_cache_bin, for the object cache and the blocks runtime's. */
#pragma once

#include <arpool/detail/count.h>

#include <stdlib.h>

/* The bin must not be empty. */
ARPOOL_INLINE arpool_object *arpool_bin_take(arpool_cache_bin *bin) {
    arpool_object *object = (arpool_object *)bin->first;
    bin->first = (void *)object->isa;
    bin->room++;
    return object;
}

/* The bin must have room. */
ARPOOL_INLINE void arpool_bin_keep(arpool_cache_bin *bin, arpool_object *object) {
    bin->room--;
    object->isa = (uintptr_t)bin->first;
    bin->first = object;
}

/* Frees what the bin holds. */
ARPOOL_INLINE void arpool_bin_reset(arpool_cache_bin *bin, size_t room) {
    while (bin->first)
        free(arpool_bin_take(bin));
    bin->room = room;
}
