#include "core/owner.h"

#include "core/nursery/nursery.h"
#include "core/object.h"

#include <pthread.h>

/* A leak checker cannot see the address in an object's word, and would report the record of an
 * owner that has ended. So under one, and only then, all records are on a ring. */
typedef struct listed_owner {
    arpool_owner base;
    struct listed_owner *next, *previous;
} listed_owner;

_Static_assert(sizeof(listed_owner) <= OWNER_BYTES, "the links must fit in the record");

static bool lists_owners;
static listed_owner ring = {.next = &ring, .previous = &ring};
static pthread_mutex_t ring_mutex = PTHREAD_MUTEX_INITIALIZER;

static void ring_lock(void) {
    pthread_mutex_lock(&ring_mutex);
}

static void ring_unlock(void) {
    pthread_mutex_unlock(&ring_mutex);
}

AT_LOAD static void list_owners_if_checked(void) {
    lists_owners = has_leak_checker() && pthread_atfork(ring_lock, ring_unlock, ring_unlock) == 0;
}

arpool_owner *owner_new(void) {
    listed_owner *owner = allocated(memory_aligned(OWNER_BYTES, OWNER_BYTES), "biased counting");
    *owner = (listed_owner){.base.forks = arpool_forks};
    if (lists_owners) {
        ring_lock();
        owner->next = ring.next;
        owner->previous = &ring;
        ring.next = owner->next->previous = owner;
        ring_unlock();
    }
    return &owner->base;
}

static void owner_free(listed_owner *owner) {
    if (lists_owners) {
        ring_lock();
        if (owner->next) { /* unless it was made before the library's constructors ran */
            owner->next->previous = owner->previous;
            owner->previous->next = owner->next;
        }
        ring_unlock();
    }
    free(owner);
}

void owner_unref(arpool_owner *owner, int64_t change) {
    ARPOOL_HAPPENS_BEFORE(&owner->objects_after_exit);
    if (__atomic_add_fetch(&owner->objects_after_exit, change, __ATOMIC_ACQ_REL) != 0)
        return;
    ARPOOL_HAPPENS_AFTER(&owner->objects_after_exit);
    owner_free((listed_owner *)owner);
}
