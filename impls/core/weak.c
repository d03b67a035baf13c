/* A weak reference points at the object's side record, which keeps the count readable after death.
 * So nothing has to find and clear the references, and a load is "raise the count unless it is 0".
 *
 * A load also races with stores to the same reference, which may free the record. So it first adds
 * itself to a count of readers in the reference's top bits. A reference holds one count of the
 * record for every possible reader. A store leaves one behind for each reader that it finds, and a
 * reader that finds the reference changed gives that count back.
 *
 * tests/threads/weak.pml models this file: change them together.
 */
#include "core/object.h"

#include <arpool/weak.h>

#define READER_SHIFT 48
#define ONE_READER (UINT64_C(1) << READER_SHIFT)
#define COUNTS_PER_REFERENCE (INT64_C(1) << (64 - READER_SHIFT))

static side_record *record_in(uintptr_t word) {
    return (side_record *)(word & (ONE_READER - 1));
}

/* A tagged pointer may use all 64 bits, so no readers are counted in one. */
static bool refers_to_record(uintptr_t word) {
    return arpool_is_object((void *)word);
}

static uintptr_t make_reference(arpool_object *object) {
    if (!arpool_is_object(object))
        return (uintptr_t)object;
    require_not_dead(object, "stored in a weak reference");
    uint64_t refs = arpool_refs(object);
    if (refs & ARPOOL_REFS_DYING)
        return 0;
    if ((refs & (ARPOOL_REFS_ATOMIC | ARPOOL_REFS_BIASED | ARPOOL_REFS_WEAK)) == ARPOOL_REFS_ATOMIC)
        __atomic_fetch_or(&object->refs, ARPOOL_REFS_WEAK, __ATOMIC_RELAXED);

    side_record *record = side_record_of(object);
    if ((uintptr_t)record >= ONE_READER)
        arpool_fatal("a weak reference cannot hold an address of more than 48 bits");
    ARPOOL_HAPPENS_BEFORE(&object->refs);
    __atomic_fetch_add(&record->refcount, COUNTS_PER_REFERENCE, __ATOMIC_RELAXED);
    return (uintptr_t)record;
}

static void end_reference(uintptr_t word) {
    if (refers_to_record(word))
        side_record_unref(record_in(word), COUNTS_PER_REFERENCE - (int64_t)(word >> READER_SHIFT));
}

void arpool_weak_store(arpool_weak *weak, void *object) {
    end_reference(__atomic_exchange_n(&weak->word, make_reference(object), __ATOMIC_ACQ_REL));
}

static bool retain_unless_dead(side_record *record) {
    arpool_object *object = record->object;
    uint64_t refs = arpool_refs(object);
    if (!(refs & ARPOOL_REFS_ATOMIC) || arpool_biased_to_me(refs)) {
        arpool_count_raise(object, 1);
        return true;
    }
    if (refs & ARPOOL_REFS_BIASED)
        return biased_retain_unless_dead(record);
    do {
        if (!(refs & ARPOOL_REFS_COUNT) || (refs & ARPOOL_REFS_DYING))
            return false;
        if ((refs & ARPOOL_REFS_COUNT) >= ARPOOL_COUNT_MAX)
            arpool_count_overflow(object);
    } while (!__atomic_compare_exchange_n(&object->refs, &refs, refs + 1, true, __ATOMIC_ACQUIRE,
                                          __ATOMIC_RELAXED));
    return true;
}

/* If the same record was stored again meanwhile, this may remove another reader, which then gives
 * back our count of the record. The total is the same. */
static void remove_reader(arpool_weak *weak, uintptr_t word) {
    side_record *record = record_in(word);
    while (record_in(word) == record && word >= ONE_READER)
        if (__atomic_compare_exchange_n(&weak->word, &word, word - ONE_READER, true,
                                        __ATOMIC_RELEASE, __ATOMIC_RELAXED))
            return;
    side_record_unref(record, 1);
}

/* Stores null over a dead object, which frees its memory and makes later loads a plain read. One
 * try is enough: if another reader is in the way, a later load or store does it. */
static void forget(arpool_weak *weak, uintptr_t word) {
    if (__atomic_compare_exchange_n(&weak->word, &word, 0, false, __ATOMIC_ACQ_REL,
                                    __ATOMIC_RELAXED))
        end_reference(word);
}

void *arpool_weak_load(arpool_weak *weak) {
    uintptr_t word = __atomic_load_n(&weak->word, __ATOMIC_RELAXED), with_reader;
    do {
        if (!refers_to_record(word))
            return (void *)word;
        if (__builtin_add_overflow(word, ONE_READER, &with_reader))
            arpool_fatal("more than 65,535 threads are loading one weak reference at once");
    } while (!__atomic_compare_exchange_n(&weak->word, &word, with_reader, true, __ATOMIC_ACQUIRE,
                                          __ATOMIC_RELAXED));
    arpool_object *object = record_in(word)->object;
    if (retain_unless_dead(record_in(word))) {
        ARPOOL_HAPPENS_AFTER(&object->refs);
    } else {
        object = NULL;
        forget(weak, with_reader);
    }
    remove_reader(weak, with_reader);
    return object;
}
