/* What all objects of one kind have in common. It must outlast them. */
#pragma once

#include <arpool/detail/compiler.h>

typedef struct arpool_class {
    const char *name;
    size_t size;                 /* of the whole struct, whose first member is an arpool_object */
    void (*dealloc)(void *self); /* optional; the library frees the memory afterwards */
    size_t alignment ARPOOL_OPTIONAL; /* a power of two, if malloc's is not enough */
} arpool_class;
