/* Biased counts. The thread that made an object counts in front of it, without atomics; the others
 * count in the object's word. The true count is the sum. Merging adds the first into the second and
 * makes the object an ordinary atomic one. It happens once, when:
 *
 *   - the owner's count reaches zero, or it disowns an object that it counts more than once; or
 *   - another thread releases a reference that the owner counted. It cannot tell whether that was
 *     the last, so it queues the object, with the reference, on the owner's remote list. The owner
 *     merges and releases at its next pop. If the owner has ended or disowned the object, the
 *     releasing thread does both.
 *
 * The fast paths are in arpool/object.h and detail/count.h. tests/threads/biased.pml models all of
 * it: change them together.
 */
#include "core/object.h"

#define LIST_CLOSED ((arpool_object *)1)

/* A queued object has no more use for its owner field, which links the remote list instead. The tag
 * keeps a link from being anyone's record. */
enum { LINK_TAG = 2 };

static void link_to(arpool_object *object, arpool_object *next) {
    arpool_owner *link = (arpool_owner *)((uintptr_t)next | LINK_TAG);
    __atomic_store_n(&arpool_bias_of(object)->owner, link, __ATOMIC_RELAXED);
}

static arpool_object *next_remote(const arpool_object *object) {
    return (arpool_object *)((uintptr_t)arpool_owner_of(object) - LINK_TAG);
}

/* Frees the owner record once its thread has left it and no object points to it. */
static void owner_unref(arpool_owner *owner, int64_t change) {
    ARPOOL_HAPPENS_BEFORE(&owner->objects_after_exit);
    if (__atomic_add_fetch(&owner->objects_after_exit, change, __ATOMIC_ACQ_REL) != 0)
        return;
    ARPOOL_HAPPENS_AFTER(&owner->objects_after_exit);
    free(owner);
}

/* What a merge adds to the word. */
static uint64_t merging(uint64_t owners_count) {
    return owners_count - ARPOOL_REFS_BIAS_ZERO - ARPOOL_REFS_BIASED;
}

/* Whether a change gives up every reference, with no weak one to make another. Then nobody else can
 * reach the word, so the commonest end needs no atomic instruction. */
ARPOOL_INLINE bool ends_alone(const arpool_object *object, uint64_t change) {
    return __atomic_load_n(&object->refs, __ATOMIC_ACQUIRE) + change == ARPOOL_REFS_ATOMIC;
}

/* Adds a change that leaves the object merged, and returns the word afterwards. If the change
 * includes a release, and leaves references, the object may be gone by the time this returns. */
ARPOOL_INLINE uint64_t apply(arpool_object *object, uint64_t change) {
    if (ends_alone(object, change))
        return ARPOOL_REFS_ATOMIC;
    ARPOOL_HAPPENS_BEFORE(&object->refs);
    uint64_t refs = __atomic_add_fetch(&object->refs, change, __ATOMIC_ACQ_REL);
    if (ARPOOL_UNLIKELY(refs & ARPOOL_REFS_BIAS_ZERO)) /* the count went below zero */
        arpool_fatal("over-release: %p was released more often than retained", (void *)object);
    return refs;
}

/* This and the other functions that release return true if the caller must destroy the object. */
ARPOOL_INLINE bool merge_as_owner(arpool_object *object, uint64_t fewer) {
    uint64_t refs = apply(object, merging(arpool_bias_of(object)->count) - fewer);
    /* A queued object still counts among the owner's, which keeps the owner's record alive. */
    if (!(refs & ARPOOL_REFS_QUEUED))
        ARPOOL_THREAD->owner->objects--;
    return !(refs & ARPOOL_REFS_COUNT);
}

/* For the owner, or a releasing thread that has seen it end or disown the object. */
static bool finish_queued(arpool_object *object) {
    uint64_t change =
        arpool_refs(object) & ARPOOL_REFS_BIASED ? merging(arpool_bias_of(object)->count) : 0;
    return !(apply(object, change - ARPOOL_REFS_QUEUED - 1) & ARPOOL_REFS_COUNT);
}

static bool enqueue(arpool_object *object) {
    arpool_owner *owner = arpool_owner_of(object);
    if (owner == ARPOOL_NOBODY)
        return finish_queued(object);
    /* Acquire: a closed remote list makes the owner's last count visible. Release: the link. */
    arpool_object *head = __atomic_load_n(&owner->remote_list, __ATOMIC_ACQUIRE);
    while (head != LIST_CLOSED && owner->forks == arpool_forks) {
        link_to(object, head);
        if (__atomic_compare_exchange_n(&owner->remote_list, &head, object, true, __ATOMIC_ACQ_REL,
                                        __ATOMIC_ACQUIRE))
            return false;
    }
    ARPOOL_HAPPENS_AFTER(&owner->remote_list);
    /* Merge first. A new owner could get the freed record's address, and so the object. */
    bool last = finish_queued(object);
    owner_unref(owner, -1);
    return last;
}

/* Compare and swap, not subtract: once its reference is gone, another thread may not touch the
 * object to enqueue it. With the object queued, the queued reference keeps it alive below zero. */
static __attribute__((noinline)) bool drop_remote(arpool_object *object, uint64_t fewer) {
    uint64_t refs = arpool_refs(object), wanted;
    bool queues;
    ARPOOL_HAPPENS_BEFORE(&object->refs);
    do {
        if ((refs & (ARPOOL_REFS_BIASED | ARPOOL_REFS_QUEUED)) != ARPOOL_REFS_BIASED)
            return arpool_count_subtract(object, refs, fewer) == fewer;
        queues = (refs & ARPOOL_REFS_COUNT) < ARPOOL_REFS_BIAS_ZERO + fewer;
        wanted = refs - fewer + (queues ? ARPOOL_REFS_QUEUED + 1 : 0);
    } while (!__atomic_compare_exchange_n(&object->refs, &refs, wanted, true, __ATOMIC_ACQ_REL,
                                          __ATOMIC_RELAXED));
    return queues && enqueue(object);
}

bool arpool_biased_drop(arpool_object *object, uint64_t fewer) {
    arpool_owner *owner = arpool_owner_of(object);
    if (owner == ARPOOL_THREAD->owner)
        return merge_as_owner(object, fewer);
    return (owner == ARPOOL_NOBODY && ends_alone(object, merging(1) - fewer)) ||
           drop_remote(object, fewer);
}

void arpool_biased_merge(arpool_object *object) {
    merge_as_owner(object, 0);
}

/* The list is in the record, not on the stack, because a dealloc may never return. */
static void finish_one_taken(arpool_owner *owner) {
    arpool_object *object = owner->taken;
    owner->taken = next_remote(object);
    owner->objects--;
    if (finish_queued(object))
        arpool_destroy(object);
}

/* A dealloc may disown everything, or move its fiber to another thread, so this asks afresh. */
static void finish_taken(void) {
    for (arpool_owner *owner; (owner = ARPOOL_THREAD->owner) && owner->taken;)
        finish_one_taken(owner);
}

/* Takes the whole remote list at once, so the list has no ABA problem. */
static void take_remote_list(arpool_owner *owner, arpool_object *replacement) {
    owner->taken = __atomic_exchange_n(&owner->remote_list, replacement, __ATOMIC_ACQ_REL);
}

void arpool_settle(void) {
    finish_taken();
    if (!arpool_has_remote_releases())
        return;
    take_remote_list(ARPOOL_THREAD->owner, NULL);
    finish_taken();
}

void arpool_disown_all(void) {
    finish_taken();
    arpool_owner *owner = ARPOOL_THREAD->owner;
    if (!owner)
        return;
    ARPOOL_THREAD->owner = NULL; /* from here on this thread counts like any other */
    ARPOOL_HAPPENS_BEFORE(&owner->remote_list);
    take_remote_list(owner, LIST_CLOSED);
    while (owner->taken)
        finish_one_taken(owner);
    owner_unref(owner, owner->objects);
}

static void owner_exit(arpool_exit_hook *hook) {
    (void)hook;
    arpool_disown_all();
}

static ARPOOL_THREAD_LOCAL arpool_exit_hook exit_hook = {.run = owner_exit};

arpool_owner *arpool_become_owner(void) {
    enum { CACHE_LINE = 64 }; /* other threads write the remote list */
    arpool_owner *owner = allocated(memory_aligned(CACHE_LINE, CACHE_LINE), "biased counting");
    *owner = (arpool_owner){.forks = arpool_forks};
    arpool_at_thread_exit(&exit_hook);
    return ARPOOL_THREAD->owner = owner;
}
