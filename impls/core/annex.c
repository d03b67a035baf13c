#include "core/object.h"

object_annex *annex_of(arpool_object *object) {
    uintptr_t isa = object_isa(object);
    if (isa & ISA_ANNEX)
        return isa_target(isa);

    object_annex *annex = allocated(malloc(sizeof *annex), "a weak reference");
    *annex = (object_annex){.cls = isa_target(isa), .object = object, .weight = 1};
    uintptr_t annexed = (uintptr_t)annex | ISA_ANNEX | (isa & ISA_BIAS);
    if (__atomic_compare_exchange_n(&object->isa, &isa, annexed, false, __ATOMIC_ACQ_REL,
                                    __ATOMIC_ACQUIRE))
        return annex;
    free(annex); /* another thread's came first */
    return isa_target(isa);
}

void annex_lighten(object_annex *annex, int64_t weight) {
    ARPOOL_HAPPENS_BEFORE(&annex->weight);
    /* Acquire and release, as for any count that frees what it counts. */
    if (__atomic_sub_fetch(&annex->weight, weight, __ATOMIC_ACQ_REL) != 0)
        return;
    ARPOOL_HAPPENS_AFTER(&annex->weight);
    object_free(annex->object);
    free(annex);
}
