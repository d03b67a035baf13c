/* The reference count: one word, whose top bits say how to count.
 *
 *   plain    the count less one, so the sign after a decrement picks the fast path
 *   atomic   ATOMIC | count
 *   biased   ATOMIC | BIASED | the owner | the owner's count less one. Other threads count in the
 *            object's side record. See core/biased.c.
 *   dying    ATOMIC | DYING | a count too far from zero for its dealloc to use up
 *   dead     ATOMIC | DYING | DEAD | 1, while deaths are watched: a retain seems to overflow and a
 *            release to be the last, so no fast path tests for it. See core/zombies.c.
 */
#pragma once

#include <arpool/detail/ordering.h>
#include <arpool/detail/thread.h>

#define ARPOOL_REFS_LAST_PLAIN 0
#define ARPOOL_REFS_ATOMIC (UINT64_C(1) << 63)
#define ARPOOL_REFS_BIASED (UINT64_C(1) << 62)
#define ARPOOL_REFS_DYING (UINT64_C(1) << 61)
#define ARPOOL_REFS_DEAD (UINT64_C(1) << 60)
#define ARPOOL_REFS_WEAK (UINT64_C(1) << 59) /* a weak load can raise this atomic count */
#define ARPOOL_REFS_COUNT (ARPOOL_REFS_WEAK - 1)
#define ARPOOL_REFS_START_DYING (ARPOOL_REFS_ATOMIC | ARPOOL_REFS_DYING | UINT64_C(1) << 50)

/* Retaining past this stops the program. */
#define ARPOOL_COUNT_MAX (UINT64_C(1) << 54)

/* The first member of every object. Its fields are the library's. */
typedef struct arpool_object {
    uintptr_t isa;
    uint64_t refs;
} arpool_object;

/* The low bits of an object's isa. */
enum {
    ARPOOL_ISA_SIDE_RECORD = 1, /* isa points at a side record, and that at the class */
    ARPOOL_ISA_PREFIX = 2,      /* its memory starts before it: see prefix.h */
    ARPOOL_ISA_NURSERY = 4,     /* and else it is malloc's */
    ARPOOL_ISA_FLAGS = 7,
};

/* The most that an owner counts by itself. The rest of the word is its record's address. */
#define ARPOOL_OWNER_COUNT_MAX (UINT64_C(1) << 18)
#define ARPOOL_REFS_NO_OWNER (ARPOOL_REFS_ATOMIC | ARPOOL_REFS_BIASED)

/* The bias of a thread that owns nothing. No object's word is near it. */
#define ARPOOL_NO_BIAS (ARPOOL_REFS_NO_OWNER | ARPOOL_REFS_DYING)

/* The owner's count less one, if this thread is the owner. Otherwise it is far more. */
ARPOOL_INLINE uint64_t arpool_owner_surplus(uint64_t refs) {
    return refs - ARPOOL_THREAD->bias;
}

ARPOOL_INLINE bool arpool_biased_to_me(uint64_t refs) {
    return arpool_owner_surplus(refs) < ARPOOL_OWNER_COUNT_MAX;
}

/* Until it has one, no other thread has counted a biased object, and no weak reference can. */
ARPOOL_INLINE bool arpool_has_side_record(const arpool_object *object) {
    return __atomic_load_n(&object->isa, __ATOMIC_RELAXED) & ARPOOL_ISA_SIDE_RECORD;
}

/* Relaxed is enough to pick a path: a live object's kind never changes, and every path that other
 * threads can race with ends in an atomic access of its own. */
ARPOOL_INLINE uint64_t arpool_refs(const arpool_object *object) {
    return __atomic_load_n(&object->refs, __ATOMIC_RELAXED);
}

/* For the one thread that may write the word. Atomic only because others may be reading it. */
ARPOOL_INLINE void arpool_set_refs(arpool_object *object, uint64_t refs) {
    __atomic_store_n(&object->refs, refs, __ATOMIC_RELAXED);
}

ARPOOL_API ARPOOL_NORETURN void arpool_count_overflow(const arpool_object *object);
ARPOOL_API void arpool_biased_raise(arpool_object *object, uint64_t more);
ARPOOL_API bool arpool_biased_drop(arpool_object *object, uint64_t fewer);
ARPOOL_API void arpool_biased_merge(arpool_object *object);
ARPOOL_API ARPOOL_COLD void arpool_become_owner(void);

/* The word of a new biased object, on a thread that is an owner. */
ARPOOL_INLINE uint64_t arpool_refs_new_biased(void) {
    ARPOOL_TLS_SPACE arpool_thread_state *thread = ARPOOL_THREAD;
    thread->biased_objects++;
    return thread->bias;
}

/* `more` is at most ARPOOL_COUNT_MAX. */
ARPOOL_INLINE void arpool_count_raise(arpool_object *object, uint64_t more) {
    uint64_t refs = arpool_refs(object), count = 0;
    if (ARPOOL_LIKELY(!(refs & ARPOOL_REFS_ATOMIC))) {
        object->refs = refs + more;
        count = refs + more + 1;
    } else if (more < ARPOOL_OWNER_COUNT_MAX &&
               ARPOOL_LIKELY(arpool_owner_surplus(refs) < ARPOOL_OWNER_COUNT_MAX - more)) {
        arpool_set_refs(object, refs + more);
    } else if (refs & ARPOOL_REFS_BIASED) {
        arpool_biased_raise(object, more);
    } else {
        /* Relaxed: the caller's own reference keeps the object alive. */
        count = __atomic_add_fetch(&object->refs, more, __ATOMIC_RELAXED) &
                (ARPOOL_REFS_COUNT | ARPOOL_REFS_DEAD);
    }
    if (ARPOOL_UNLIKELY(count > ARPOOL_COUNT_MAX))
        arpool_count_overflow(object);
}

/* Gives up a reference if the count is plain and it is not the last. */
ARPOOL_INLINE bool arpool_count_try_drop(arpool_object *object, uint64_t refs) {
    if (ARPOOL_UNLIKELY((int64_t)--refs < 0))
        return false;
    object->refs = refs;
    return true;
}

/* Atomic or biased, and not dying. */
ARPOOL_INLINE bool arpool_refs_are_shared(uint64_t refs) {
    return (refs & (ARPOOL_REFS_ATOMIC | ARPOOL_REFS_DYING)) == ARPOOL_REFS_ATOMIC;
}

/* Whether the caller's `fewer` references are all that an atomic count, just seen as `refs`, has.
 * Then it needs no atomic instruction, since no other thread can reach the count. A weak reference
 * could, but it sets a flag that fails the comparison. Acquire: the caller destroys the object. */
ARPOOL_INLINE bool arpool_holds_all(arpool_object *object, uint64_t refs, uint64_t fewer) {
    if (refs != (ARPOOL_REFS_ATOMIC | fewer))
        return false;
    (void)__atomic_load_n(&object->refs, __ATOMIC_ACQUIRE);
    ARPOOL_HAPPENS_AFTER(&object->refs);
    return true;
}

/* Gives up `fewer` references if they are all that there are, and it takes no more than looking at
 * the object to know. */
ARPOOL_INLINE bool arpool_count_try_end(arpool_object *object, uint64_t refs, uint64_t fewer) {
    if (refs - (fewer - 1) == ARPOOL_THREAD->bias &&
        ARPOOL_LIKELY(!arpool_has_side_record(object))) {
        ARPOOL_THREAD->biased_objects--;
        return true;
    }
    return arpool_holds_all(object, refs, fewer) || refs == ARPOOL_REFS_LAST_PLAIN + fewer - 1;
}

/* Gives up `fewer` references if this thread owns the count and has more. */
ARPOOL_INLINE bool arpool_count_try_drop_as_owner(arpool_object *object, uint64_t refs,
                                                  uint64_t fewer) {
    if (fewer >= ARPOOL_OWNER_COUNT_MAX ||
        arpool_owner_surplus(refs) - fewer >= ARPOOL_OWNER_COUNT_MAX - fewer)
        return false;
    arpool_set_refs(object, refs - fewer);
    return true;
}

/* Lowers an atomic count, and returns the count before. Release publishes this thread's writes to
 * whoever destroys the object; acquire is for when that is us. */
ARPOOL_INLINE uint64_t arpool_count_subtract(arpool_object *object, uint64_t fewer) {
    ARPOOL_HAPPENS_BEFORE(&object->refs);
    uint64_t count = __atomic_fetch_sub(&object->refs, fewer, __ATOMIC_ACQ_REL) & ARPOOL_REFS_COUNT;
    if (count == fewer)
        ARPOOL_HAPPENS_AFTER(&object->refs);
    return count;
}

/* Gives up a reference and runs no user code. If true, the caller must arpool_destroy. */
ARPOOL_INLINE bool arpool_count_drop(arpool_object *object) {
    uint64_t refs = arpool_refs(object);
    if (arpool_count_try_drop(object, refs) ||
        ARPOOL_LIKELY(arpool_count_try_drop_as_owner(object, refs, 1)))
        return false;
    if (arpool_count_try_end(object, refs, 1))
        return true;
    return ARPOOL_UNLIKELY(refs & ARPOOL_REFS_BIASED) ? arpool_biased_drop(object, 1)
                                                      : arpool_count_subtract(object, 1) == 1;
}

/* A merge would dominate a hand-off. With an owner's count of 1, only the last release could queue
 * the object, and that comes after this call. So leave the merge to it, if it needs one. */
ARPOOL_INLINE void arpool_count_disown(arpool_object *object) {
    uint64_t refs = arpool_refs(object);
    if (!arpool_biased_to_me(refs))
        return;
    if (ARPOOL_UNLIKELY(arpool_owner_surplus(refs) || arpool_has_side_record(object))) {
        arpool_biased_merge(object);
        return;
    }
    ARPOOL_THREAD->biased_objects--;
    arpool_set_refs(object, ARPOOL_REFS_NO_OWNER);
}
