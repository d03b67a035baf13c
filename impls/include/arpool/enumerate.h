/* Enumeration with a pool for each element. */
#pragma once

#include <arpool/plugin.h>

/* Is given the element's address. Returns whether to go on. */
typedef bool arpool_visitor(void *element, size_t index, void *context);

ARPOOL_API size_t arpool_enumerate_with(const arpool_plugin *pool, void *elements, size_t count,
                                        size_t element_size, arpool_visitor *visit, void *context);

#ifndef ARPOOL_SERVES_ANY_POOL
#include <arpool/arpool.h>

/* Visits an array in order. Returns the index at which the visitor stopped, or else `count`. */
ARPOOL_CALLBACK size_t arpool_enumerate(void *elements, size_t count, size_t element_size,
                                        arpool_visitor *visit, void *context) {
    return arpool_enumerate_with(ARPOOL_POOL, elements, count, element_size, visit, context);
}
#endif
