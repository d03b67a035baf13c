#include "core/object.h"

side_record *side_record_of(arpool_object *object) {
    uintptr_t isa = object_isa(object);
    if (isa & ARPOOL_ISA_SIDE_RECORD)
        return isa_target(isa);

    side_record *record = allocated(malloc(sizeof *record), "a weak reference");
    const arpool_class *cls = isa_target(isa);
    *record = (side_record){cls, object, object_allocation(object, isa, cls), .refcount = 1};
    uintptr_t new_isa = (uintptr_t)record | ARPOOL_ISA_SIDE_RECORD | (isa & ARPOOL_ISA_FLAGS);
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
    allocation_free(record->place);
    free(record);
}
