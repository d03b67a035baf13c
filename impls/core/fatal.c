#include "core/object.h"

#include <stdarg.h>
#include <stdio.h>

void arpool_fatal(const char *format, ...) {
    /* Formatted apart: printf on an unbuffered stream needs more stack than a small thread has. */
    char message[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    dprintf(fileno(stderr), "arpool: %s\n", message);
    abort();
}

void *allocated(void *memory, const char *purpose) {
    if (!memory)
        arpool_fatal("out of memory for %s", purpose);
    return memory;
}

void arpool_creation_failed(const arpool_class *cls, size_t size) {
    const char *name = cls->name ? cls->name : "?";
    if (cls->size < sizeof(arpool_object))
        arpool_fatal("class %s has size %zu, too small to begin with an arpool_object", name,
                     cls->size);
    if (size < cls->size)
        arpool_fatal("an object of class %s needs at least %zu bytes, not %zu", name, cls->size,
                     size);
    if (cls->alignment & (cls->alignment - 1))
        arpool_fatal("class %s has alignment %zu, which is not a power of two", name,
                     cls->alignment);
    arpool_fatal("out of memory for an object of class %s (%zu bytes)", name, size);
}

void arpool_count_overflow(const arpool_object *object) {
    require_not_dead(object, "retained");
    arpool_fatal("reference count overflow on %s %p", object_class_name(object), (void *)object);
}
