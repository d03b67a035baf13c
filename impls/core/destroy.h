/* An object's death, inline for the library's drains. */
#pragma once

#include "core/object.h"

/* For an object with a side record or a bias. */
void destroy_unusual(arpool_object *object);

ARPOOL_INLINE void run_dealloc(arpool_object *object, const arpool_class *cls) {
    /* Atomic only because a weak load may be reading the count, to find it zero. */
    __atomic_store_n(&object->refs, ARPOOL_REFS_ATOMIC | ARPOOL_REFS_DYING, __ATOMIC_RELAXED);
    if (!cls->dealloc)
        return;
    long long gate = arpool_thread.gate;
    arpool_thread.gate = ARPOOL_GATE_IN_DEALLOC;
    cls->dealloc(object);
    arpool_thread.gate = gate;
}

ARPOOL_INLINE void object_destroy(arpool_object *object) {
    if (ARPOOL_UNLIKELY(object->isa & ISA_FLAGS)) {
        destroy_unusual(object);
        return;
    }
    const arpool_class *cls = (const arpool_class *)object->isa;
    arpool_cache_bin *bin = arpool_cache_bin_for(cls->size);
    run_dealloc(object, cls);
    arpool_bin_keep_or_free(bin, object);
}
