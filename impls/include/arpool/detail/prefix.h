/* What lies in front of an object with ARPOOL_ISA_PREFIX: the arpool_allocation that it was placed
 * in, or this if a pool allocated it. See `allocate` in plugin.h. */
#pragma once

#include <arpool/detail/memory.h>

typedef struct {
    uintptr_t deallocate; /* the function, shifted left, with ARPOOL_PREFIX_TAG below it */
    void *word;           /* the pool's */
} arpool_pool_prefix;

/* An arpool_allocation starts with an aligned address. */
enum { ARPOOL_PREFIX_TAG = 1, ARPOOL_PREFIX_TAG_BITS = 1 };

ARPOOL_INLINE arpool_pool_prefix *arpool_prefix_of(void *object) {
    return (arpool_pool_prefix *)object - 1;
}

ARPOOL_INLINE bool arpool_prefix_is_pools(void *object) {
    return *(arpool_link *)arpool_prefix_of(object) & ARPOOL_PREFIX_TAG;
}

ARPOOL_INLINE arpool_allocation *arpool_allocation_of(arpool_object *object) {
    return (arpool_allocation *)object - 1;
}
