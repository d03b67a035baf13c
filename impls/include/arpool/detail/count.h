/* The reference count: one word, whose top bits say how to count.
 *
 *   plain    the count less one, so the sign after a decrement picks the fast path
 *   atomic   ATOMIC | count
 *   biased   ATOMIC | BIASED | (BIAS_ZERO + the other threads' count, which can be negative);
 *            the owner's count lies in front of the object. See core/biased.c.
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
#define ARPOOL_REFS_QUEUED (UINT64_C(1) << 61) /* on its owner's remote list, or on the way */
#define ARPOOL_REFS_DYING (UINT64_C(1) << 60)
#define ARPOOL_REFS_WEAK (UINT64_C(1) << 59) /* a weak load can raise the count at any time */
#define ARPOOL_REFS_DEAD (UINT64_C(1) << 58)
#define ARPOOL_REFS_COUNT ((UINT64_C(1) << 58) - 1)
#define ARPOOL_REFS_BIAS_ZERO (UINT64_C(1) << 56)
#define ARPOOL_REFS_START_DYING (ARPOOL_REFS_ATOMIC | ARPOOL_REFS_DYING | UINT64_C(1) << 50)

/* Retaining past this stops the program. */
#define ARPOOL_COUNT_MAX (UINT64_C(1) << 54)

/* The first member of every object. Its fields are the library's. */
typedef struct arpool_object {
    uintptr_t isa;
    uint64_t refs;
} arpool_object;

/* In front of a biased object. Two words: malloc's alignment, and little more to hand over. */
typedef struct {
    arpool_owner
        *owner; /* atomic; may change for good to ARPOOL_NOBODY, or to a remote list's link */
    uint64_t count;
} arpool_bias;

/* The low bits of an object's isa. */
enum {
    ARPOOL_ISA_SIDE_RECORD = 1, /* isa points at a side record, and that at the class */
    ARPOOL_ISA_PREFIX = 2,      /* its memory starts before it, as with an arpool_bias */
    ARPOOL_ISA_OVERSIZED = 4,   /* it is larger than its class says */
    ARPOOL_ISA_FLAGS = 7,
};

#define ARPOOL_NOBODY ((arpool_owner *)1) /* not null, the record of a thread that has none */

ARPOOL_INLINE arpool_bias *arpool_bias_of(const arpool_object *object) {
    return (arpool_bias *)(uintptr_t)object - 1;
}

/* Relaxed: an owner that misses the link counts on, and the merge includes that. */
ARPOOL_INLINE arpool_owner *arpool_owner_of(const arpool_object *object) {
    return __atomic_load_n(&arpool_bias_of(object)->owner, __ATOMIC_RELAXED);
}

ARPOOL_INLINE bool arpool_biased_to_me(const arpool_object *object, uint64_t refs) {
    return (refs & ARPOOL_REFS_BIASED) && arpool_owner_of(object) == ARPOOL_THREAD->owner;
}

/* Relaxed is enough to pick a path: the kind only ever changes from biased to atomic, and every
 * path that other threads can race with ends in an atomic access of its own. */
ARPOOL_INLINE uint64_t arpool_refs(const arpool_object *object) {
    return __atomic_load_n(&object->refs, __ATOMIC_RELAXED);
}

ARPOOL_API ARPOOL_NORETURN void arpool_count_overflow(const arpool_object *object);
ARPOOL_API bool arpool_biased_drop(arpool_object *object, uint64_t fewer);
ARPOOL_API void arpool_biased_merge(arpool_object *object);
ARPOOL_API ARPOOL_COLD arpool_owner *arpool_become_owner(void);

/* `more` is at most ARPOOL_COUNT_MAX. */
ARPOOL_INLINE void arpool_count_raise(arpool_object *object, uint64_t more) {
    uint64_t refs = arpool_refs(object), count;
    if (ARPOOL_LIKELY(!(refs & ARPOOL_REFS_ATOMIC))) {
        object->refs = refs + more;
        count = refs + more + 1;
    } else if (arpool_biased_to_me(object, refs)) {
        count = arpool_bias_of(object)->count += more;
    } else {
        /* Relaxed: the caller's own reference keeps the object alive. */
        refs = __atomic_add_fetch(&object->refs, more, __ATOMIC_RELAXED);
        count = (refs & (ARPOOL_REFS_COUNT | ARPOOL_REFS_DEAD)) -
                (refs & ARPOOL_REFS_BIASED ? ARPOOL_REFS_BIAS_ZERO : 0);
    }
    if (ARPOOL_UNLIKELY((int64_t)count > (int64_t)ARPOOL_COUNT_MAX))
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

/* Lowers an atomic count that was just seen as `refs`, and returns the count before.
 *
 * A caller that holds every reference needs no atomic instruction, since no other thread can reach
 * the count. A weak reference could, but it sets a flag that fails the comparison.
 *
 * Release publishes this thread's writes to whoever destroys the object; acquire is for when that
 * is us. */
ARPOOL_INLINE uint64_t arpool_count_subtract(arpool_object *object, uint64_t refs, uint64_t fewer) {
    uint64_t count = fewer;
    if (refs != (ARPOOL_REFS_ATOMIC | fewer) ||
        __atomic_load_n(&object->refs, __ATOMIC_ACQUIRE) != refs) {
        ARPOOL_HAPPENS_BEFORE(&object->refs);
        count = __atomic_fetch_sub(&object->refs, fewer, __ATOMIC_ACQ_REL) & ARPOOL_REFS_COUNT;
    }
    if (count == fewer)
        ARPOOL_HAPPENS_AFTER(&object->refs);
    return count;
}

/* For an object that was seen to be biased. True if these references were the last. */
ARPOOL_INLINE bool arpool_count_drop_biased(arpool_object *object, uint64_t fewer) {
    arpool_bias *bias = arpool_bias_of(object);
    if (ARPOOL_UNLIKELY(arpool_owner_of(object) != ARPOOL_THREAD->owner || bias->count <= fewer))
        return arpool_biased_drop(object, fewer);
    bias->count -= fewer;
    return false;
}

/* Gives up a reference and runs no user code. If true, the caller must arpool_destroy. */
ARPOOL_INLINE bool arpool_count_drop(arpool_object *object) {
    uint64_t refs = arpool_refs(object);
    if (arpool_count_try_drop(object, refs))
        return false;
    if (!(refs & ARPOOL_REFS_BIASED))
        return refs == ARPOOL_REFS_LAST_PLAIN || arpool_count_subtract(object, refs, 1) == 1;
    return arpool_count_drop_biased(object, 1);
}

/* Another thread that borrows the caller's reference may be retaining, so a plain store to the word
 * would lose counts, and an atomic one would dominate a hand-off. But with an owner's count of 1,
 * only the last release can enqueue, and that comes after this call. So leave the merge to it. */
ARPOOL_INLINE void arpool_count_disown(arpool_object *object) {
    uint64_t refs = arpool_refs(object);
    if (!arpool_biased_to_me(object, refs))
        return;
    arpool_bias *bias = arpool_bias_of(object);
    if (ARPOOL_UNLIKELY(bias->count != 1 || (refs & ARPOOL_REFS_QUEUED))) {
        arpool_biased_merge(object);
        return;
    }
    ARPOOL_THREAD->owner->objects--;
    __atomic_store_n(&bias->owner, ARPOOL_NOBODY, __ATOMIC_RELAXED);
}
