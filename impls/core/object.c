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
    uintptr_t isa = object_isa(object);
    return isa & ISA_SIDE_RECORD ? ((side_record *)isa_target(isa))->cls : isa_target(isa);
}

const char *object_class_name(const arpool_object *object) {
    const char *name = arpool_class_of(object)->name;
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
    uint64_t refs = arpool_refs(object), count = refs & ARPOOL_REFS_COUNT;
    if (!(refs & ARPOOL_REFS_ATOMIC))
        return count + 1;
    if (refs & ARPOOL_REFS_BIASED)
        count += arpool_bias_of(object)->count - ARPOOL_REFS_BIAS_ZERO;
    return count - !!(refs & ARPOOL_REFS_QUEUED); /* a queued reference is already given up */
}

static __attribute__((noinline)) void destroy_with_record(arpool_object *object,
                                                          side_record *record) {
    if (record->before_death)
        record->before_death(record);
    arpool_run_dealloc(object, record->cls);
    side_record_unref(record, 1);
}

__attribute__((noinline)) void arpool_destroy_flagged(arpool_object *object) {
    ARPOOL_HAPPENS_AFTER(&object->refs); /* for every way that a biased count ends */
    if (object->isa & ISA_SIDE_RECORD) {
        destroy_with_record(object, isa_target(object->isa));
        return;
    }
    const arpool_class *cls = isa_target(object->isa);
    arpool_cache_bin *bin = arpool_cache_bin_for(sizeof(arpool_bias) + cls->size);
    arpool_run_dealloc(object, cls);
    arpool_bin_keep_or_free(bin, arpool_bias_of(object));
}

void arpool_destroy(arpool_object *object) {
    arpool_destroy_inline(object);
}
