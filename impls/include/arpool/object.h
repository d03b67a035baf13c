/* Reference-counted objects. Null and tagged pointers (lowest bit set) pass through untouched. */
#pragma once

#include <arpool/detail/destroy.h>

#include <stdlib.h>
#include <string.h>

typedef enum {
    ARPOOL_ATOMIC, /* any thread, any time */
    ARPOOL_PLAIN,  /* one thread at a time */
    ARPOOL_BIASED, /* any thread, and nearly as cheap as plain for the one that made the object */
} arpool_counting;

ARPOOL_API ARPOOL_NORETURN void arpool_creation_failed(const arpool_class *cls, size_t size);
ARPOOL_API void *arpool_memory_aligned_for(const arpool_class *cls, size_t size);

enum { ARPOOL_MALLOC_ALIGNMENT = 16 };

ARPOOL_INLINE void *arpool_memory_for(const arpool_class *cls, size_t size) {
    if (ARPOOL_UNLIKELY(cls->alignment > ARPOOL_MALLOC_ALIGNMENT))
        return arpool_memory_aligned_for(cls, size);
    arpool_cache_bin *bin = arpool_cache_bin_for(size);
    if (bin && bin->first)
        return arpool_bin_take(bin);
    void *memory = malloc(size);
    if (ARPOOL_UNLIKELY(!memory))
        arpool_creation_failed(cls, size);
    return memory;
}

ARPOOL_INLINE uintptr_t arpool_isa_for(const arpool_class *cls, size_t size) {
    return (uintptr_t)cls | (size == cls->size ? 0 : ARPOOL_ISA_OVERSIZED);
}

/* These two leave all but the arpool_object uninitialized. */
ARPOOL_INLINE arpool_object *arpool_allocate(const arpool_class *cls, size_t size, uint64_t refs) {
    uintptr_t isa = arpool_isa_for(cls, size);
    arpool_object *object = (arpool_object *)arpool_memory_for(cls, size);
    object->isa = isa;
    object->refs = refs;
    return object;
}

ARPOOL_INLINE arpool_object *arpool_allocate_biased(const arpool_class *cls, size_t size) {
    uintptr_t isa = arpool_isa_for(cls, size) | ARPOOL_ISA_PREFIX;
    arpool_bias *bias = (arpool_bias *)arpool_memory_for(cls, sizeof *bias + size);
    bias->owner = ARPOOL_THREAD->owner ? ARPOOL_THREAD->owner : arpool_become_owner();
    bias->count = 1;
    bias->owner->objects++;

    arpool_object *object = (arpool_object *)(bias + 1);
    object->isa = isa;
    object->refs = ARPOOL_REFS_ATOMIC | ARPOOL_REFS_BIASED | ARPOOL_REFS_BIAS_ZERO;
    return object;
}

/* Inline, so that a constant class leaves a few stores. */
ARPOOL_INLINE void *arpool_new_inline(const arpool_class *cls, size_t size,
                                      arpool_counting counting) {
    if (ARPOOL_UNLIKELY(cls->size < sizeof(arpool_object) || size < cls->size ||
                        size > PTRDIFF_MAX))
        arpool_creation_failed(cls, size);
    /* While remote releases wait, new objects are atomic, or a thread that never settles would pile
     * up garbage without bound. Settling here would run deallocs where no caller expects them.
     * An over-aligned object is atomic too, for the owner's count would misalign it. */
    arpool_object *object =
        counting == ARPOOL_BIASED && cls->alignment <= ARPOOL_MALLOC_ALIGNMENT &&
                ARPOOL_LIKELY(!arpool_has_remote_releases())
            ? arpool_allocate_biased(cls, size)
            : arpool_allocate(cls, size,
                              counting == ARPOOL_PLAIN ? ARPOOL_REFS_LAST_PLAIN
                                                       : ARPOOL_REFS_ATOMIC | 1);
    memset(object + 1, 0, size - sizeof *object);
    return object;
}

ARPOOL_INLINE void *arpool_new_of_class(const arpool_class *cls, arpool_counting counting) {
    return arpool_new_inline(cls, cls->size, counting);
}

/* Each makes a zeroed object with a count of 1, which is atomic unless the call says otherwise. */
ARPOOL_CALLBACK void *arpool_new(const arpool_class *cls) {
    return arpool_new_of_class(cls, ARPOOL_ATOMIC);
}

ARPOOL_CALLBACK void *arpool_new_counted(const arpool_class *cls, arpool_counting counting) {
    return arpool_new_of_class(cls, counting);
}

/* For an object that ends in an array. `size` is the whole object's, and at least the class's. */
ARPOOL_CALLBACK void *arpool_new_sized(const arpool_class *cls, size_t size) {
    return arpool_new_inline(cls, size, ARPOOL_ATOMIC);
}

ARPOOL_CALLBACK void *arpool_new_sized_counted(const arpool_class *cls, size_t size,
                                               arpool_counting counting) {
    return arpool_new_inline(cls, size, counting);
}

#define arpool_new(...) arpool_new_of_class(__VA_ARGS__, ARPOOL_ATOMIC)
#define arpool_new_counted(...) arpool_new_of_class(__VA_ARGS__)
#define arpool_new_sized(...) arpool_new_inline(__VA_ARGS__, ARPOOL_ATOMIC)
#define arpool_new_sized_counted(...) arpool_new_inline(__VA_ARGS__)

ARPOOL_INLINE void *arpool_retain_inline(void *object) {
    if (ARPOOL_LIKELY(arpool_is_object(object)))
        arpool_count_raise((arpool_object *)object, 1);
    return object;
}

ARPOOL_INLINE void arpool_release_inline(void *object) {
    if (ARPOOL_LIKELY(arpool_is_object(object)) && arpool_count_drop((arpool_object *)object))
        arpool_destroy((arpool_object *)object);
}

ARPOOL_CALLBACK void *arpool_retain(void *object) {
    return arpool_retain_inline(object);
}

ARPOOL_CALLBACK void arpool_release(void *object) {
    arpool_release_inline(object);
}

#define arpool_retain(...) arpool_retain_inline(__VA_ARGS__)
#define arpool_release(...) arpool_release_inline(__VA_ARGS__)

/* Retains `times` times over, for the price of one. */
ARPOOL_API void *arpool_retain_by(void *object, uint64_t times);

/* 0 for null, tagged and dying objects. Exact while no other thread is counting the object. */
ARPOOL_API size_t arpool_retain_count(const void *object);

/* Null for null and tagged pointers. */
ARPOOL_API const arpool_class *arpool_class_of(const void *object);

/* Ends a biased object's bias for good. Its owner calls this before handing it to another thread,
 * which can then destroy it at once. Does nothing to other objects or on other threads. */
ARPOOL_CALLBACK void *arpool_disown(void *object) {
    if (arpool_is_object(object))
        arpool_count_disown((arpool_object *)object);
    return object;
}

/* Finishes the releases that other threads left for this thread's biased objects. Every pop and
 * the end of the thread do this too. */
ARPOOL_API void arpool_settle(void);

/* Settles, and ends the bias of every object that this thread owns. For a thread about to sleep:
 * whoever then releases such an object last destroys it at once. */
ARPOOL_API void arpool_disown_all(void);

/* Lets this thread keep up to `per_size` freed objects of each size up to 128 bytes (112 if
 * biased), for reuse. 0, the default, keeps none. Heap checkers cannot see the misuse of a kept
 * object. */
ARPOOL_API void arpool_cache_objects(size_t per_size);
