#include "core/object.h"

void *arpool_memory_aligned_for(const arpool_class *cls, size_t size) {
    void *memory = memory_aligned(cls->alignment, size);
    if (!memory)
        arpool_creation_failed(cls, size);
    return memory;
}

const arpool_class *arpool_class_of(const void *object) {
    if (!arpool_is_object(object))
        return NULL;
    require_not_dead(object, "asked for its class");
    return object_class(object);
}

const char *object_class_name(const arpool_object *object) {
    const char *name = object_class(object)->name;
    return name ? name : "?";
}

void *arpool_retain_by(void *object, uint64_t times) {
    if (!arpool_is_object(object))
        return object;
    if (times > ARPOOL_COUNT_MAX)
        arpool_count_overflow(object);
    arpool_count_raise(object, times);
    return object;
}

/* The owner may be writing its count. That makes the answer stale, as it is for any shared object,
 * and an aligned load cannot tear. */
__attribute__((no_sanitize_thread)) size_t arpool_retain_count(const void *object) {
    if (!arpool_is_object(object))
        return 0;
    require_not_dead(object, "asked for its count");
    uint64_t refs = arpool_refs(object), count = refs & ARPOOL_REFS_COUNT;
    if (refs & ARPOOL_REFS_DYING)
        return 0;
    if (!(refs & ARPOOL_REFS_ATOMIC))
        return count + 1;
    if (refs & ARPOOL_REFS_BIASED)
        count += arpool_bias_of(object)->count - ARPOOL_REFS_BIAS_ZERO;
    return count - !!(refs & ARPOOL_REFS_QUEUED); /* a queued reference is already given up */
}
