/* The common end of an object. core/destroy.c has every other. */
#pragma once

#include <arpool/class.h>
#include <arpool/detail/memory.h>

ARPOOL_API void arpool_destroy(arpool_object *object);
ARPOOL_API void arpool_destroy_slow(arpool_object *object);
ARPOOL_API ARPOOL_COLD void arpool_free_later(arpool_object *object);

/* Whether a debug mode or AddressSanitizer needs to see each object die. */
ARPOOL_API bool arpool_watches_deaths;

/* Stops the program, for an object that is marked ARPOOL_REFS_DEAD. */
ARPOOL_API ARPOOL_NORETURN void arpool_dead_object_used(const arpool_object *object,
                                                        const char *use);

ARPOOL_INLINE void arpool_mark_dying(arpool_object *object) {
    arpool_set_refs(object, ARPOOL_REFS_START_DYING);
}

/* `levels` is the thread's. False if the gate opened meanwhile (see core/front.c). A pool may then
 * hold the object, and the caller must use arpool_free_later. */
ARPOOL_INLINE bool arpool_run_dealloc(arpool_object *object, void (*dealloc)(void *), int levels) {
    ARPOOL_TLS_SPACE arpool_thread_state *thread = ARPOOL_THREAD;
    long long gate = thread->gate;
    thread->gate = ARPOOL_GATE_IN_DEALLOC;
    thread->fast_levels = levels - 1;
    dealloc(object);
    thread = ARPOOL_TLS_AGAIN(arpool_thread, thread);
    thread->fast_levels = levels;
    if (ARPOOL_UNLIKELY(thread->gate == ARPOOL_GATE_OPEN))
        return false;
    thread->gate = gate;
    return true;
}

/* Marks the object and runs its dealloc, if any. True if the caller is to free the memory. */
ARPOOL_INLINE bool arpool_finalize(arpool_object *object, void (*dealloc)(void *), int levels) {
    arpool_mark_dying(object);
    if (!dealloc || arpool_run_dealloc(object, dealloc, levels))
        return true;
    arpool_free_later(object);
    return false;
}

/* arpool_destroy without the call, for a pool's drain. */
ARPOOL_INLINE void arpool_destroy_inline(arpool_object *object) {
    uintptr_t isa = object->isa;
    int levels = ARPOOL_THREAD->fast_levels;
    const arpool_class *cls = (const arpool_class *)(isa & ~(uintptr_t)ARPOOL_ISA_FLAGS);
    if (ARPOOL_UNLIKELY(levels <= 0 || (isa & (ARPOOL_ISA_SIDE_RECORD | ARPOOL_ISA_PREFIX))))
        arpool_destroy_slow(object);
    else if (arpool_finalize(object, cls->dealloc, levels))
        arpool_deallocate(object, isa);
}
