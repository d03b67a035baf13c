/* What lies in front of an object that a pool allocated. See `allocate` in plugin.h. */
#pragma once

#include <arpool/detail/count.h>

typedef struct {
    uintptr_t deallocate; /* the function, shifted left, with ARPOOL_PREFIX_TAG below it */
    void *word;           /* the pool's */
} arpool_pool_prefix;

/* The first word of any other prefix is an aligned address, plus at most one of these bits. */
enum { ARPOOL_PREFIX_TAG = 3, ARPOOL_PREFIX_TAG_BITS = 2 };

ARPOOL_INLINE arpool_pool_prefix *arpool_prefix_of(void *object) {
    return (arpool_pool_prefix *)object - 1;
}

/* For an object with ARPOOL_ISA_PREFIX. Atomic, since the word may be a biased object's owner. */
ARPOOL_INLINE bool arpool_prefix_is_pools(void *object) {
    uintptr_t first = __atomic_load_n(&arpool_prefix_of(object)->deallocate, __ATOMIC_RELAXED);
    return (first & ARPOOL_PREFIX_TAG) == ARPOOL_PREFIX_TAG;
}
