/* The common end of an object. core/destroy.c has every other. */
#pragma once

#include <arpool/class.h>
#include <arpool/detail/memory.h>

ARPOOL_API void arpool_destroy(arpool_object *object);
ARPOOL_API void arpool_destroy_slow(arpool_object *object);

/* Whether a debug mode or AddressSanitizer needs to see each object die. */
ARPOOL_API bool arpool_watches_deaths;

/* Stops the program, for an object that is marked ARPOOL_REFS_DEAD. */
ARPOOL_API ARPOOL_NORETURN void arpool_dead_object_used(const arpool_object *object,
                                                        const char *use);

ARPOOL_INLINE void arpool_mark_dying(arpool_object *object) {
    arpool_set_refs(object, ARPOOL_REFS_START_DYING);
}

ARPOOL_API void arpool_free_prefixed(arpool_object *object);

/* Needs no class, which may be gone by now. */
ARPOOL_INLINE void arpool_free_memory(arpool_object *object, uintptr_t isa) {
    if (ARPOOL_LIKELY(isa & ARPOOL_ISA_NURSERY))
        arpool_nursery_free(object);
    else if (ARPOOL_LIKELY(!(isa & ARPOOL_ISA_PREFIX)))
        free(object);
    else
        arpool_free_prefixed(object);
}

/* While a dealloc runs, the gate is shut and the thread has one level fewer. A drain pays for that
 * once for a whole batch of objects. No other user code may run between its two ends. */
typedef struct {
    long long outer_gate;
    int outer_levels;
} arpool_batch;

ARPOOL_INLINE arpool_batch arpool_batch_begin(void) {
    ARPOOL_TLS_SPACE arpool_thread_state *thread = ARPOOL_THREAD;
    arpool_batch batch = {thread->gate, thread->fast_levels};
    thread->gate = ARPOOL_GATE_IN_DEALLOC;
    thread->fast_levels = batch.outer_levels - 1;
    return batch;
}

ARPOOL_INLINE void arpool_batch_end(const arpool_batch *batch) {
    ARPOOL_THREAD->gate = batch->outer_gate;
    ARPOOL_THREAD->fast_levels = batch->outer_levels;
}

/* For an object whose dealloc has used the gate. False if it has opened it. */
ARPOOL_API bool arpool_batch_reset_gate(arpool_batch *batch, arpool_object *object);

ARPOOL_API void arpool_batch_destroy_slow(arpool_batch *batch, arpool_object *object);

/* Runs a dying object's dealloc, if it has one. True if the caller is to free the memory. */
ARPOOL_INLINE bool arpool_batch_run_dealloc(arpool_batch *batch, arpool_object *object,
                                            void (*dealloc)(void *)) {
    if (!dealloc)
        return true;
    dealloc(object);
    return ARPOOL_LIKELY(ARPOOL_THREAD->gate == ARPOOL_GATE_IN_DEALLOC) ||
           arpool_batch_reset_gate(batch, object);
}

ARPOOL_INLINE bool arpool_run_dealloc(arpool_object *object, void (*dealloc)(void *)) {
    if (!dealloc)
        return true;
    arpool_batch alone = arpool_batch_begin();
    bool may_free = arpool_batch_run_dealloc(&alone, object, dealloc);
    arpool_batch_end(&alone);
    return may_free;
}

/* `levels` is how many more deallocs could nest on the fast path. */
ARPOOL_INLINE bool arpool_needs_slow_destroy(uintptr_t isa, int levels) {
    return ARPOOL_UNLIKELY(levels <= 0 || (isa & ARPOOL_ISA_SIDE_RECORD));
}

ARPOOL_INLINE const arpool_class *arpool_class_in(uintptr_t isa) {
    return (const arpool_class *)(isa & ~(uintptr_t)ARPOOL_ISA_FLAGS);
}

/* arpool_destroy without the call. */
ARPOOL_INLINE void arpool_destroy_inline(arpool_object *object) {
    uintptr_t isa = object->isa;
    if (arpool_needs_slow_destroy(isa, ARPOOL_THREAD->fast_levels)) {
        arpool_destroy_slow(object);
        return;
    }
    arpool_mark_dying(object);
    if (arpool_run_dealloc(object, arpool_class_in(isa)->dealloc))
        arpool_free_memory(object, isa);
}

ARPOOL_INLINE void arpool_batch_destroy(arpool_batch *batch, arpool_object *object) {
    uintptr_t isa = object->isa;
    if (arpool_needs_slow_destroy(isa, batch->outer_levels)) {
        arpool_batch_destroy_slow(batch, object);
        return;
    }
    arpool_mark_dying(object);
    if (arpool_batch_run_dealloc(batch, object, arpool_class_in(isa)->dealloc))
        arpool_free_memory(object, isa);
}
