#include "core/object.h"

side_record *side_record_of(arpool_object *object) {
    uintptr_t isa = object_isa(object);
    if (isa & ISA_SIDE_RECORD)
        return isa_target(isa);

    side_record *record = allocated(malloc(sizeof *record), "a weak reference");
    const arpool_class *cls = isa_target(isa);
    *record = (side_record){cls, object, cls->size, .refcount = 1};
    uintptr_t new_isa = (uintptr_t)record | ISA_SIDE_RECORD | (isa & ISA_BIAS);
    if (__atomic_compare_exchange_n(&object->isa, &isa, new_isa, false, __ATOMIC_ACQ_REL,
                                    __ATOMIC_ACQUIRE))
        return record;
    free(record); /* another thread's came first */
    return isa_target(isa);
}

void side_record_unref(side_record *record, int64_t refcount) {
    ARPOOL_HAPPENS_BEFORE(&record->refcount);
    /* Acquire and release, as for any count that frees what it counts. */
    if (__atomic_sub_fetch(&record->refcount, refcount, __ATOMIC_ACQ_REL) != 0)
        return;
    ARPOOL_HAPPENS_AFTER(&record->refcount);
    size_t in_front = record->object->isa & ISA_BIAS ? sizeof(arpool_bias) : 0;
    arpool_bin_keep_or_free(arpool_cache_bin_for(in_front + record->size),
                            (char *)record->object - in_front);
    free(record);
}
