/* Biased counts. The thread that made an object counts in front of it, without atomics; the others
 * count in the object's word. The true count is the sum. Merging adds the first into the second and
 * makes the object an ordinary atomic one. It happens once, when:
 *
 *   - the owner's count reaches zero, or it disowns the object; or
 *   - another thread releases a reference that the owner counted. That thread cannot tell whether
 *     it was the last, so it posts the object and the reference to the owner's inbox. The owner
 *     merges and releases at its next pop. If the owner has ended, the poster does both itself.
 */
#include "object/internal.h"

#define INBOX_CLOSED ((arpool_object *)1)

/* Called with one unit of the tally by each orphan, and with all of it by the ending owner. */
static void count_orphans(arpool_owner *owner, int64_t change) {
    if (__atomic_add_fetch(&owner->orphans, change, __ATOMIC_ACQ_REL) == 0)
        free(owner);
}

/* Returns the word afterwards. The caller is the owner, or has seen its inbox closed. Unless it
 * holds a reference, the object may be gone by the time this returns. */
static uint64_t merge(arpool_object *object) {
    uint64_t change = arpool_bias_of(object)->count - ARPOOL_REFS_BIAS_ZERO - ARPOOL_REFS_BIASED;
    return __atomic_add_fetch(&object->refs, change, __ATOMIC_ACQ_REL);
}

/* An object on its way to the inbox stays on the tally, so that the inbox is still there. */
static uint64_t merge_as_owner(arpool_object *object) {
    uint64_t refs = arpool_refs(object);
    /* Nobody else holds it, or can come to: the commonest end needs no atomic instruction. */
    if (arpool_bias_of(object)->count == 1 &&
        __atomic_load_n(&object->refs, __ATOMIC_ACQUIRE) ==
            (ARPOOL_REFS_ATOMIC | ARPOOL_REFS_BIASED | ARPOOL_REFS_BIAS_ZERO))
        object->refs = refs = ARPOOL_REFS_ATOMIC | 1;
    else
        refs = merge(object);
    if (!(refs & ARPOOL_REFS_QUEUED))
        arpool_thread.owner->objects--;
    return refs;
}

/* Performs a posted release. True if it was the last. */
static bool finish_posted(arpool_object *object) {
    if (arpool_refs(object) & ARPOOL_REFS_BIASED)
        merge(object);
    return arpool_count_subtract(object, 1) == 1;
}

static bool post(arpool_object *object) {
    arpool_bias *bias = arpool_bias_of(object);
    arpool_owner *owner = bias->owner;
    /* Acquire: a closed inbox makes the owner's last count visible. Release: the link. */
    arpool_object *head = __atomic_load_n(&owner->inbox, __ATOMIC_ACQUIRE);
    while (head != INBOX_CLOSED) {
        bias->next_in_inbox = head;
        if (__atomic_compare_exchange_n(&owner->inbox, &head, object, true, __ATOMIC_ACQ_REL,
                                        __ATOMIC_ACQUIRE))
            return false;
    }
    count_orphans(owner, -1);
    return finish_posted(object);
}

/* Compare and swap, not subtract: once its reference is gone, a thread may not touch the object to
 * post it. With the object posted, the posted reference keeps it alive below zero. */
static bool drop_as_guest(arpool_object *object) {
    uint64_t refs = arpool_refs(object), wanted;
    bool posts;
    do {
        if (!(refs & ARPOOL_REFS_BIASED))
            return arpool_count_subtract(object, 1) == 1;
        posts = (refs & (ARPOOL_REFS_QUEUED | ARPOOL_REFS_COUNT)) == ARPOOL_REFS_BIAS_ZERO;
        wanted = posts ? refs | ARPOOL_REFS_QUEUED : refs - 1;
    } while (!__atomic_compare_exchange_n(&object->refs, &refs, wanted, true, __ATOMIC_ACQ_REL,
                                          __ATOMIC_RELAXED));
    return posts && post(object);
}

bool arpool_biased_drop(arpool_object *object) {
    if (arpool_bias_of(object)->owner != arpool_thread.owner)
        return drop_as_guest(object);
    return merge_as_owner(object) == (ARPOOL_REFS_ATOMIC | 1) ||
           arpool_count_subtract(object, 1) == 1;
}

void *arpool_disown(void *object) {
    if (arpool_is_object(object) && arpool_biased_to_me(object, arpool_refs(object)))
        merge_as_owner(object);
    return object;
}

/* Takes the whole inbox at once, so the list has no ABA problem. Returns how many it held. */
static int64_t empty_inbox(arpool_owner *owner, arpool_object *replacement) {
    int64_t posted = 0;
    arpool_object *object = __atomic_exchange_n(&owner->inbox, replacement, __ATOMIC_ACQ_REL);
    for (arpool_object *next; object; object = next, posted++) {
        next = arpool_bias_of(object)->next_in_inbox;
        if (finish_posted(object))
            arpool_destroy(object);
    }
    return posted;
}

void arpool_settle(void) {
    arpool_owner *owner = arpool_thread.owner;
    while (owner && __atomic_load_n(&owner->inbox, __ATOMIC_RELAXED)) {
        int64_t posted = empty_inbox(owner, NULL);
        owner->objects -= posted;
    }
}

static void resign(arpool_exit_hook *hook) {
    (void)hook;
    arpool_owner *owner = arpool_thread.owner;
    arpool_thread.owner = NULL; /* from here on this thread is a guest like any other */
    int64_t posted = empty_inbox(owner, INBOX_CLOSED);
    count_orphans(owner, owner->objects - posted);
}

static ARPOOL_THREAD_LOCAL arpool_exit_hook exit_hook = {.run = resign};

static ARPOOL_COLD arpool_owner *become_owner(void) {
    enum { CACHE_LINE = 64 }; /* other threads write the inbox */
    arpool_owner *owner = allocated(aligned_alloc(CACHE_LINE, CACHE_LINE), "biased counting");
    *owner = (arpool_owner){0};
    arpool_at_thread_exit(&exit_hook);
    return arpool_thread.owner = owner;
}

void *arpool_new_biased(const arpool_class *cls) {
    arpool_owner *owner = arpool_thread.owner ? arpool_thread.owner : become_owner();
    arpool_bias *bias = malloc(sizeof *bias + cls->size);
    if (!bias)
        arpool_cannot_create(cls);
    *bias = (arpool_bias){.owner = owner, .count = 1};
    owner->objects++;

    arpool_object *object = (arpool_object *)(bias + 1);
    object->isa = (uintptr_t)cls | ISA_BIAS;
    object->refs = ARPOOL_REFS_ATOMIC | ARPOOL_REFS_BIASED | ARPOOL_REFS_BIAS_ZERO;
    memset(object + 1, 0, cls->size - sizeof *object);
    return object;
}
