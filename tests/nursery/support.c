#include "tests/nursery/support.h"

#include <semaphore.h>

enum { MAX_SLABS = 1 << 16 };

/* An open hash set. Relaxed, so that the test adds no ordering of its own. */
static uintptr_t slabs_seen[MAX_SLABS];
static size_t slab_count;

static void note_slab(const void *object) {
    uintptr_t slab = (uintptr_t)object / ARPOOL_SLAB_BYTES;
    for (uintptr_t i = slab, seen;
         (seen = __atomic_load_n(&slabs_seen[i % MAX_SLABS], __ATOMIC_RELAXED)) != slab;) {
        if (seen)
            i++;
        else if (__atomic_compare_exchange_n(&slabs_seen[i % MAX_SLABS], &seen, slab, false,
                                             __ATOMIC_RELAXED, __ATOMIC_RELAXED))
            REQUIRE(__atomic_add_fetch(&slab_count, 1, __ATOMIC_RELAXED) < MAX_SLABS);
    }
}

size_t footprint(void) {
    return __atomic_load_n(&slab_count, __ATOMIC_RELAXED) * ARPOOL_SLAB_BYTES;
}

static void link_dealloc(void *self) {
    filled_check(self);
    __atomic_add_fetch(&deaths, 1, __ATOMIC_RELAXED);
}

filled *chain_new(size_t bytes, size_t size, arpool_counting counting) {
    static const arpool_class link_class = {
        .name = "link", .size = sizeof(filled), .dealloc = link_dealloc};
    filled *chain = NULL;
    for (size_t count = bytes / size; count > 0; count--) {
        chain = filled_new(&link_class, size, counting, chain);
        if (is_in_nursery(chain))
            note_slab(chain);
    }
    return chain;
}

void *make_chain(void *order) {
    const chain_order *wanted = order;
    return chain_new(wanted->bytes, wanted->size, wanted->counting);
}

void *release_chain(void *chain) {
    filled_release_all(chain);
    return NULL;
}

static filled *sleepers_chain;
static sem_t chain_made;

static void *make_and_sleep(void *order) {
    sleepers_chain = make_chain(order);
    sem_post(&chain_made);
    for (;;)
        pause();
    return NULL;
}

filled *chain_from_sleeper(chain_order order) {
    sem_init(&chain_made, 0, 0);
    pthread_detach(start_thread(make_and_sleep, &order));
    sem_wait(&chain_made);
    return sleepers_chain;
}
