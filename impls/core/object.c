#include "core/object.h"

void *arpool_memory_aligned_for(const arpool_class *cls, size_t size) {
    void *memory = memory_aligned(cls->alignment, size);
    if (!memory)
        arpool_creation_failed(cls, size);
    return memory;
}

void arpool_free_prefixed(arpool_object *object) {
    arpool_pool_prefix *prefix = arpool_prefix_of(object);
    if (arpool_prefix_is_pools(object))
        ((void (*)(void *))(prefix->deallocate >> ARPOOL_PREFIX_TAG_BITS))(prefix);
    else
        arpool_deallocate(*arpool_allocation_of(object));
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

size_t arpool_retain_count(const void *object) {
    if (!arpool_is_object(object))
        return 0;
    require_not_dead(object, "asked for its count");
    uint64_t refs = arpool_refs(object);
    if (refs & ARPOOL_REFS_DYING)
        return 0;
    if (refs & ARPOOL_REFS_BIASED)
        return biased_count(object);
    return refs & ARPOOL_REFS_ATOMIC ? refs & ARPOOL_REFS_COUNT : refs + 1;
}
