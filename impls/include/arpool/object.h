/* Reference-counted objects. Null and tagged pointers (lowest bit set) pass through untouched. */
#pragma once

#include <arpool/detail/destroy.h>

typedef enum {
    ARPOOL_ATOMIC, /* any thread, any time */
    ARPOOL_PLAIN,  /* one thread at a time */
    ARPOOL_BIASED, /* any thread, and nearly as cheap as plain for the one that made the object */
} arpool_counting;

ARPOOL_API ARPOOL_NORETURN void arpool_creation_failed(const arpool_class *cls, size_t size);
ARPOOL_API void *arpool_memory_aligned_for(const arpool_class *cls, size_t size);

/* While remote releases wait, new objects are atomic, or a thread that never settles would pile up
 * garbage without bound. Settling here would run deallocs where no caller expects them. */
ARPOOL_INLINE uint64_t arpool_refs_new(arpool_counting counting) {
    if (counting != ARPOOL_BIASED)
        return counting == ARPOOL_PLAIN ? ARPOOL_REFS_LAST_PLAIN : ARPOOL_REFS_ATOMIC | 1;
    const arpool_owner *owner = ARPOOL_THREAD->owner;
    if (ARPOOL_UNLIKELY(!owner))
        arpool_become_owner();
    else if (ARPOOL_UNLIKELY(__atomic_load_n(&owner->remote_list, __ATOMIC_RELAXED)))
        return ARPOOL_REFS_ATOMIC | 1;
    return arpool_refs_new_biased();
}

ARPOOL_INLINE bool arpool_size_suits(const arpool_class *cls, size_t size) {
    return cls->size >= sizeof(arpool_object) && size >= cls->size && size <= PTRDIFF_MAX;
}

ARPOOL_INLINE void *arpool_initialize(void *memory, size_t size, uintptr_t isa,
                                      arpool_counting counting) {
    arpool_object *object = (arpool_object *)memory;
    arpool_zero_body(object, size);
    object->isa = isa;
    object->refs = arpool_refs_new(counting);
    return object;
}

/* Inline, so that a constant class leaves a few stores. */
ARPOOL_INLINE void *arpool_new_inline(const arpool_class *cls, size_t size,
                                      arpool_counting counting) {
    if (ARPOOL_UNLIKELY(!arpool_size_suits(cls, size)))
        arpool_creation_failed(cls, size);
    if (ARPOOL_UNLIKELY(cls->alignment > ARPOOL_MALLOC_ALIGNMENT))
        return arpool_initialize(arpool_memory_aligned_for(cls, size), size, (uintptr_t)cls,
                                 counting);
    arpool_allocation place = arpool_allocate(size);
    if (ARPOOL_UNLIKELY(!place.memory))
        arpool_creation_failed(cls, size);
    return arpool_initialize(place.memory, size, (uintptr_t)cls + place.origin, counting);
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

/* Small objects come from the nursery, arpool's own allocator, unless this is called or the
 * environment has ARPOOL_ALLOCATOR=malloc. Call it before other threads make objects. */
ARPOOL_API void arpool_use_malloc(void);

/* Also false under a heap checker or a debug mode. */
ARPOOL_API bool arpool_uses_nursery(void);
