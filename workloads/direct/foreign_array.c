/* What that runtime would write for itself: a growing array, with no checks at all. */
#include "workloads/direct/foreign.h"

#include <arpool/arpool.h> /* only for the harness's outer pool */

static _Thread_local struct { void **first, **top, **end; } stack;

static __attribute__((noinline)) void grow_and_add(void *object) {
    size_t length = stack.top - stack.first, capacity = length ? 2 * length : 512;
    stack.first = realloc(stack.first, capacity * sizeof(void *));
    workload_require(stack.first, "out of memory");
    stack.top = stack.first + length;
    stack.end = stack.first + capacity;
    *stack.top++ = object;
}

static void *foreign_push(void) {
    return (void *)((char *)stack.top - (char *)stack.first);
}

static void foreign_autorelease(void *object) {
    if (ARPOOL_UNLIKELY(stack.top == stack.end))
        grow_and_add(object);
    else
        *stack.top++ = object;
}

/* A release may add entries and move the array. */
static void foreign_pop(void *token) {
    while ((char *)stack.top != (char *)stack.first + (size_t)token)
        foreign_release(*--stack.top);
}

DIRECT_BINDING(ARPOOL_POOL, DIRECT_FILL, DIRECT_ALLOC(foreign_alloc));
