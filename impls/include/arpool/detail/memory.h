/* Memory for an object: from the nursery, or else from malloc. */
#pragma once

#include <arpool/detail/count.h>
#include <arpool/detail/nursery.h>

#include <stdlib.h>
#include <string.h>

enum { ARPOOL_MALLOC_ALIGNMENT = 16 };

typedef struct {
    void *memory;     /* null if it has run out */
    uintptr_t origin; /* ARPOOL_ISA_NURSERY, or 0 for malloc */
} arpool_allocation;

ARPOOL_INLINE arpool_allocation arpool_allocate(size_t size) {
    arpool_allocation place = {arpool_nursery_allocate(size), ARPOOL_ISA_NURSERY};
    if (ARPOOL_UNLIKELY(!place.memory)) {
        place.memory = malloc(size);
        place.origin = 0;
    }
    return place;
}

ARPOOL_INLINE void arpool_deallocate(arpool_allocation place) {
    if (ARPOOL_LIKELY(place.origin))
        arpool_nursery_free(place.memory);
    else
        free(place.memory);
}

/* Zeroes all that follows an object's header, and may zero the header too.
 *
 * memset branches on the size, which a predictor often misses. Up to 128 bytes it is cheaper to
 * make the same seven stores every time, and let them overlap. */
ARPOOL_INLINE void arpool_zero_body(arpool_object *object, size_t size) {
    enum { STORE = sizeof *object, SMALL = 8 * STORE };
    if (ARPOOL_UNLIKELY(size > SMALL) || (__builtin_constant_p(size) && size <= SMALL / 2)) {
        memset(object + 1, 0, size - STORE);
        return;
    }
    char *start = (char *)object;
    size_t last = size - STORE;
    memset(start + last, 0, STORE);
#pragma GCC unroll 3
    for (size_t step = STORE; step < SMALL / 2; step += STORE) {
        size_t offset = step < last ? step : last;
        memset(start + offset, 0, STORE);
        memset(start + last - offset, 0, STORE);
    }
}
