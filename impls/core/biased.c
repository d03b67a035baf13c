/* Biased counts. The thread that made an object counts in its word, without atomics; the others
 * count in its side record. The true count is the sum. Merging adds the first into the second, and
 * from then on every thread counts in the record. It happens once, when:
 *
 *   - the owner's count reaches zero, or it disowns an object; or
 *   - another thread releases a reference that the owner counted. It cannot tell whether that was
 *     the last, so it queues the object, with the reference, on the owner's remote list. The owner
 *     merges and releases at its next pop. If the owner has ended, the releasing thread does both.
 *
 * The word names no owner before a merge begins. Its count is then final, and any thread may merge.
 *
 * The fast paths are in detail/count.h. tests/threads/biased.pml models all of it: change them
 * together.
 */
#include "core/object.h"
#include "core/owner.h"

/* A side record's `shared` is a signed count above two flags. MERGED alone means dead. */
enum { MERGED = 1, QUEUED = 2, ONE = 4 };

/* A count too large for the owner's bits moves to the record and back, this much at a time. */
#define BATCH (ARPOOL_OWNER_COUNT_MAX / 2)

/* An object's word has the owner's address without its zeros at either end. */
enum { ADDRESS_BITS = 48 };
#define OWNER_SCALE (ARPOOL_OWNER_COUNT_MAX / OWNER_BYTES)

#define LIST_CLOSED ((side_record *)1)

static arpool_owner *owner_in(uint64_t refs) {
    return (arpool_owner *)(((refs - ARPOOL_REFS_NO_OWNER) & -ARPOOL_OWNER_COUNT_MAX) /
                            OWNER_SCALE);
}

static uint64_t owners_count(uint64_t refs) {
    return refs % ARPOOL_OWNER_COUNT_MAX + 1;
}

static int64_t shared_units(uint64_t count) {
    return (int64_t)count * ONE;
}

static int64_t load_shared(const side_record *record) {
    return __atomic_load_n(&record->shared, __ATOMIC_RELAXED);
}

/* Acquire and release, as for any change that may end a count. */
static bool replace_shared(side_record *record, int64_t *seen, int64_t wanted) {
    ARPOOL_HAPPENS_BEFORE(&record->object->refs);
    return __atomic_compare_exchange_n(&record->shared, seen, wanted, true, __ATOMIC_ACQ_REL,
                                       __ATOMIC_RELAXED);
}

static int64_t require_not_over_released(const arpool_object *object, int64_t shared) {
    if (ARPOOL_UNLIKELY(shared < 0 && (shared & MERGED)))
        arpool_fatal("over-release: %p was released more often than retained", (void *)object);
    return shared;
}

/* Merges, unless another thread has, and adds `change`. Returns the shared count afterwards. If the
 * change includes a release, and leaves references, the object may be gone by then. */
static int64_t merge(side_record *record, int64_t change) {
    const arpool_object *object = record->object;
    int64_t merging = shared_units(owners_count(arpool_refs(object))) + MERGED;
    int64_t seen = load_shared(record), wanted;
    do
        wanted = seen + change + (seen & MERGED ? 0 : merging);
    while (!replace_shared(record, &seen, wanted));
    return require_not_over_released(object, wanted);
}

/* Release: whoever finds no owner must also find the side record. */
static void clear_owner(side_record *record) {
    uint64_t count = owners_count(arpool_refs(record->object));
    __atomic_store_n(&record->object->refs, ARPOOL_REFS_NO_OWNER + count - 1, __ATOMIC_RELEASE);
}

/* This and the other functions that release return true if the caller must destroy the object. */
static bool merge_as_owner(side_record *record, uint64_t fewer) {
    clear_owner(record);
    int64_t shared = merge(record, -shared_units(fewer));
    /* A queued object still counts among the owner's, which keeps the owner's record alive. */
    if (!(shared & QUEUED))
        ARPOOL_THREAD->biased_objects--;
    return shared == MERGED;
}

/* For the owner, or a releasing thread that has seen it end. */
static bool finish_queued(side_record *record) {
    clear_owner(record);
    return merge(record, -QUEUED - ONE) == MERGED;
}

static bool enqueue(side_record *record, arpool_owner *owner) {
    /* Acquire: a closed remote list makes the owner's last count visible. Release: the link. */
    side_record *head = __atomic_load_n(&owner->remote_list, __ATOMIC_ACQUIRE);
    while (head != LIST_CLOSED && owner->forks == arpool_forks) {
        record->next_queued = head;
        if (__atomic_compare_exchange_n(&owner->remote_list, &head, record, true, __ATOMIC_ACQ_REL,
                                        __ATOMIC_ACQUIRE))
            return false;
    }
    ARPOOL_HAPPENS_AFTER(&owner->remote_list);
    /* Merge first. A new owner could get the freed record's address, and so the object. */
    bool last = finish_queued(record);
    owner_unref(owner, -1);
    return last;
}

static bool subtract(side_record *record, uint64_t fewer) {
    const arpool_object *object = record->object;
    ARPOOL_HAPPENS_BEFORE(&record->object->refs);
    int64_t shared = __atomic_sub_fetch(&record->shared, shared_units(fewer), __ATOMIC_ACQ_REL);
    return require_not_over_released(object, shared) == MERGED;
}

/* Compare and swap, not subtract: once its reference is gone, another thread may not touch the
 * object to enqueue it. With the object queued, the queued reference keeps it alive below zero. */
static bool drop_remote(side_record *record, arpool_owner *owner, uint64_t fewer) {
    int64_t seen = load_shared(record), left;
    do {
        if (seen & MERGED)
            return subtract(record, fewer);
        if (!owner)
            return merge(record, -shared_units(fewer)) == MERGED;
        if (seen & QUEUED)
            return subtract(record, fewer);
        left = seen - shared_units(fewer);
    } while (!replace_shared(record, &seen, left < 0 ? left + QUEUED + ONE : left));
    return left < 0 && enqueue(record, owner);
}

/* Releases from a large shared count, and takes a batch of it for the owner. For a moment the batch
 * is counted twice, which a fork survives better than its not being counted at all. */
static bool drop_and_take_batch(arpool_object *object, side_record *record, uint64_t refs,
                                uint64_t fewer) {
    int64_t seen = load_shared(record), taken = shared_units(fewer + BATCH);
    if (owners_count(refs) > BATCH)
        return false;
    while (seen >= taken) {
        arpool_set_refs(object, refs + BATCH);
        if (replace_shared(record, &seen, seen - taken))
            return true;
        arpool_set_refs(object, refs);
    }
    return false;
}

bool arpool_biased_drop(arpool_object *object, uint64_t fewer) {
    uint64_t refs = __atomic_load_n(&object->refs, __ATOMIC_ACQUIRE);
    if (refs == ARPOOL_REFS_NO_OWNER + fewer - 1 && !arpool_has_side_record(object))
        return true;
    side_record *record = side_record_of(object);
    if (!arpool_biased_to_me(refs))
        return drop_remote(record, owner_in(refs), fewer);
    return !drop_and_take_batch(object, record, refs, fewer) && merge_as_owner(record, fewer);
}

void arpool_biased_merge(arpool_object *object) {
    merge_as_owner(side_record_of(object), 0);
}

/* `refs` is the object's word, and `shared` its record's. */
static uint64_t total_count(uint64_t refs, int64_t shared) {
    return (uint64_t)((shared & -ONE) / ONE) + (shared & MERGED ? 0 : owners_count(refs));
}

static void require_no_overflow(const arpool_object *object, int64_t shared) {
    if (ARPOOL_UNLIKELY((int64_t)total_count(arpool_refs(object), shared) >
                        (int64_t)ARPOOL_COUNT_MAX))
        arpool_count_overflow(object);
}

/* The owner comes here when its bits would overflow, and keeps one batch. Relaxed: the caller's own
 * reference keeps the object alive. */
void arpool_biased_raise(arpool_object *object, uint64_t more) {
    uint64_t refs = arpool_refs(object);
    uint64_t moved = arpool_biased_to_me(refs) ? owners_count(refs) - BATCH : 0;
    int64_t shared = __atomic_add_fetch(&side_record_of(object)->shared, shared_units(more + moved),
                                        __ATOMIC_RELAXED);
    if (moved)
        arpool_set_refs(object, refs - moved);
    require_no_overflow(object, shared);
    /* The owner's fast path has no test for overflow, so near the limit it must not be used. */
    if (shared > shared_units(ARPOOL_COUNT_MAX - ARPOOL_OWNER_COUNT_MAX) &&
        arpool_biased_to_me(refs))
        arpool_biased_merge(object);
}

bool biased_retain_unless_dead(side_record *record) {
    int64_t seen = load_shared(record);
    do
        if (seen == MERGED)
            return false;
    while (!replace_shared(record, &seen, seen + ONE));
    require_no_overflow(record->object, seen + ONE);
    return true;
}

uint64_t biased_count(const arpool_object *object) {
    uintptr_t isa = object_isa(object);
    int64_t shared = isa & ARPOOL_ISA_SIDE_RECORD ? load_shared(isa_target(isa)) : 0;
    /* A queued reference is already given up. */
    return total_count(arpool_refs(object), shared) - !!(shared & QUEUED);
}

/* The list is in the record, not on the stack, because a dealloc may never return. */
static void finish_one_taken(arpool_owner *owner) {
    side_record *record = owner->taken;
    arpool_object *object = record->object;
    owner->taken = record->next_queued;
    if (owner->taken) { /* other threads wrote all of these last */
        __builtin_prefetch(owner->taken->object, 1);
        __builtin_prefetch(owner->taken->next_queued, 1);
    }
    owner->settled++;
    if (finish_queued(record))
        arpool_destroy(object);
}

/* A dealloc may disown everything, or move its fiber to another thread, so this asks afresh. */
static void finish_taken(void) {
    for (arpool_owner *owner; (owner = ARPOOL_THREAD->owner) && owner->taken;)
        finish_one_taken(owner);
}

/* Takes the whole remote list at once, so the list has no ABA problem. */
static void take_remote_list(arpool_owner *owner, side_record *replacement) {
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
    ARPOOL_TLS_SPACE arpool_thread_state *thread = ARPOOL_THREAD;
    arpool_owner *owner = thread->owner;
    int64_t objects = thread->biased_objects;
    if (!owner)
        return;
    thread->owner = NULL; /* from here on this thread counts like any other */
    thread->bias = ARPOOL_NO_BIAS;
    thread->biased_objects = 0;
    ARPOOL_HAPPENS_BEFORE(&owner->remote_list);
    take_remote_list(owner, LIST_CLOSED);
    while (owner->taken)
        finish_one_taken(owner);
    owner_unref(owner, objects - owner->settled);
}

static void owner_exit(arpool_exit_hook *hook) {
    (void)hook;
    arpool_disown_all();
}

static ARPOOL_THREAD_LOCAL arpool_exit_hook exit_hook = {.run = owner_exit};

void arpool_become_owner(void) {
    arpool_owner *owner = owner_new();
    if ((uintptr_t)owner >> ADDRESS_BITS)
        arpool_fatal("a biased count cannot hold an address of more than 48 bits");
    arpool_at_thread_exit(&exit_hook);
    arpool_this_thread.owner = owner;
    arpool_this_thread.bias = ARPOOL_REFS_NO_OWNER | (uintptr_t)owner * OWNER_SCALE;
}
