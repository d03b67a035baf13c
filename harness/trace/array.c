#include "harness/trace/array.h"

#include "harness/support/message.h"

void *array_grow(void *items, size_t *capacity, size_t item_size) {
    *capacity = MAX(2 * *capacity, 4);
    void *moved = reallocarray(items, *capacity, item_size);
    if (!moved)
        refuse("there is not enough memory for this trace");
    return moved;
}
