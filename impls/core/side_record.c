#include "core/object.h"

side_record *side_record_of(arpool_object *object) {
    uintptr_t isa = object_isa(object);
    if (isa & ARPOOL_ISA_SIDE_RECORD)
        return isa_target(isa);

    arpool_allocation place = arpool_allocate(sizeof(side_record));
    side_record *record = allocated(place.memory, "a weak reference or a shared count");
    *record = (side_record){isa_target(isa), object, place.origin, .refcount = 1};
    uintptr_t new_isa = (uintptr_t)record | ARPOOL_ISA_SIDE_RECORD | (isa & ARPOOL_ISA_FLAGS);
    if (__atomic_compare_exchange_n(&object->isa, &isa, new_isa, false, __ATOMIC_ACQ_REL,
                                    __ATOMIC_ACQUIRE))
        return record;
    arpool_deallocate(place); /* another thread's came first */
    return isa_target(isa);
}

void side_record_unref(side_record *record, int64_t refcount) {
    ARPOOL_HAPPENS_BEFORE(&record->refcount);
    /* Acquire and release, as for any count that frees what it counts. */
    if (__atomic_sub_fetch(&record->refcount, refcount, __ATOMIC_ACQ_REL) != 0)
        return;
    ARPOOL_HAPPENS_AFTER(&record->refcount);
    arpool_free_memory(record->object, record->object->isa);
    arpool_deallocate((arpool_allocation){record, record->origin});
}
