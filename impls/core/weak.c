/* A weak reference points at the object's annex, which keeps the count readable after death. So
 * nothing has to find and clear the references, and a load is "raise the count unless it is zero".
 *
 * A load also races with stores to the same reference, which may free the annex. It first signs in
 * as a reader in the reference's top bits. A reference holds enough of the annex's weight for every
 * possible reader; a store leaves one unit behind for each that it finds, and a reader who cannot
 * sign out again gives that unit back instead.
 *
 * tests/threads/weak.pml models this file: change them together.
 */
#include "core/object.h"

#include <arpool/weak.h>

#define READER_SHIFT 48
#define ONE_READER (UINT64_C(1) << READER_SHIFT)
#define REFERENCE_WEIGHT (INT64_C(1) << (64 - READER_SHIFT))

static object_annex *annex_in(uintptr_t word) {
    return (object_annex *)(word & (ONE_READER - 1));
}

/* A tagged pointer may use all 64 bits, so readers never sign in on one. */
static bool refers_to_annex(uintptr_t word) {
    return arpool_is_object((void *)word);
}

static uintptr_t make_reference(arpool_object *object) {
    if (!arpool_is_object(object))
        return (uintptr_t)object;
    uint64_t refs = arpool_refs(object);
    if (refs & ARPOOL_REFS_DYING)
        return 0;
    if ((refs & ARPOOL_REFS_ATOMIC) && !(refs & ARPOOL_REFS_WEAK))
        __atomic_fetch_or(&object->refs, ARPOOL_REFS_WEAK, __ATOMIC_RELAXED);

    object_annex *annex = annex_of(object);
    if ((uintptr_t)annex >= ONE_READER)
        arpool_fatal("a weak reference cannot hold an address of more than 48 bits");
    ARPOOL_HAPPENS_BEFORE(&object->refs);
    __atomic_fetch_add(&annex->weight, REFERENCE_WEIGHT, __ATOMIC_RELAXED);
    return (uintptr_t)annex;
}

static void end_reference(uintptr_t word) {
    if (refers_to_annex(word))
        annex_lighten(annex_in(word), REFERENCE_WEIGHT - (int64_t)(word >> READER_SHIFT));
}

void arpool_weak_store(arpool_weak *weak, void *object) {
    end_reference(__atomic_exchange_n(&weak->word, make_reference(object), __ATOMIC_ACQ_REL));
}

static bool retain_unless_dead(arpool_object *object) {
    uint64_t refs = arpool_refs(object);
    if (!(refs & ARPOOL_REFS_ATOMIC) || arpool_biased_to_me(object, refs)) {
        arpool_count_raise(object, 1);
        return true;
    }
    /* Zero is final. A biased object's field is never zero, because it starts from BIAS_ZERO. */
    do {
        if (!(refs & ARPOOL_REFS_COUNT))
            return false;
        if (!(refs & ARPOOL_REFS_BIASED) && (refs & ARPOOL_REFS_COUNT) >= ARPOOL_COUNT_MAX)
            arpool_count_overflow(object);
    } while (!__atomic_compare_exchange_n(&object->refs, &refs, refs + 1, true, __ATOMIC_ACQUIRE,
                                          __ATOMIC_RELAXED));
    return true;
}

/* If the same annex was stored again meanwhile, this may sign out another reader, who then gives
 * back our unit of weight. The total is the same. */
static void sign_out(arpool_weak *weak, uintptr_t word) {
    object_annex *annex = annex_in(word);
    while (annex_in(word) == annex && word >= ONE_READER)
        if (__atomic_compare_exchange_n(&weak->word, &word, word - ONE_READER, true,
                                        __ATOMIC_RELEASE, __ATOMIC_RELAXED))
            return;
    annex_lighten(annex, 1);
}

/* Stores null over a dead object, which frees its memory and makes later loads a plain read. One
 * try is enough: if another reader is in the way, a later load or store does it. */
static void forget(arpool_weak *weak, uintptr_t word) {
    if (__atomic_compare_exchange_n(&weak->word, &word, 0, false, __ATOMIC_ACQ_REL,
                                    __ATOMIC_RELAXED))
        end_reference(word);
}

void *arpool_weak_load(arpool_weak *weak) {
    uintptr_t word = __atomic_load_n(&weak->word, __ATOMIC_RELAXED), signed_in;
    do {
        if (!refers_to_annex(word))
            return (void *)word;
        if (__builtin_add_overflow(word, ONE_READER, &signed_in))
            arpool_fatal("more than 65,535 threads are loading one weak reference at once");
    } while (!__atomic_compare_exchange_n(&weak->word, &word, signed_in, true, __ATOMIC_ACQUIRE,
                                          __ATOMIC_RELAXED));
    arpool_object *object = annex_in(word)->object;
    if (retain_unless_dead(object)) {
        ARPOOL_HAPPENS_AFTER(&object->refs);
    } else {
        object = NULL;
        forget(weak, signed_in);
    }
    sign_out(weak, signed_in);
    return object;
}
