/* A growing array whose appends are inline, for the loops that see every event of a trace. */
#pragma once

#include <stdlib.h>

#define ARRAY(type)                                                                                \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

#define ARRAY_ADD(array, ...)                                                                      \
    do {                                                                                           \
        if ((array).count == (array).capacity)                                                     \
            (array).items = array_grow((array).items, &(array).capacity, sizeof *(array).items);   \
        (array).items[(array).count] = __VA_ARGS__;                                                \
        (array).count++;                                                                           \
    } while (0)

#define ARRAY_LAST(array) ((array).items[(array).count - 1])
#define ARRAY_TAKE(array) ((array).items[--(array).count])

/* Doubles it. Refuses the trace when memory runs out. */
__attribute__((returns_nonnull)) void *array_grow(void *items, size_t *capacity, size_t item_size);
