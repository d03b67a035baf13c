/* A thread's heap: the slab that it allocates from for each size class, and its spare slabs. */
#include "core/nursery/depot.h"
#include "core/nursery/shelves.h"

/* A heap earns room for a spare with each slab that it fetches, so one that only frees keeps few.
 */
enum { LEAST_SPARES = 16, MOST_SPARES = (2 << 20) / ARPOOL_SLAB_BYTES };

enum { FETCHES_TO_JOIN_DEPOT = 8, REFILLS_PER_DECAY = 64 };

/* No object has size class 0. */
enum { EMPTY_SPARES = 0 };

typedef struct {
    arpool_heap base;
    arpool_slab *current[ARPOOL_NURSERY_CLASSES];
    arpool_slab *spares[ARPOOL_NURSERY_CLASSES]; /* rings, each by its newest */
    size_t spare_count;
    depot *depot;
    size_t fetches; /* of slabs from it */
    size_t next_to_evict, refills;
} heap;

arpool_heap no_heap;

static void spare_remove(heap *self, size_t ring, arpool_slab *slab) {
    slab->newer->older = slab->older;
    slab->older->newer = slab->newer;
    if (self->spares[ring] == slab)
        self->spares[ring] = slab->older == slab ? NULL : slab->older;
    self->spare_count--;
}

static arpool_slab *spare_take_newest(heap *self, size_t ring) {
    arpool_slab *slab = self->spares[ring];
    if (slab)
        spare_remove(self, ring, slab);
    return slab;
}

/* An empty one if there is any, since no free can come to it. */
static void spare_evict_oldest(heap *self) {
    size_t ring = EMPTY_SPARES;
    while (!self->spares[ring])
        ring = self->next_to_evict++ % ARPOOL_NURSERY_CLASSES;
    arpool_slab *oldest = self->spares[ring]->newer;
    spare_remove(self, ring, oldest);
    depot_give(oldest);
}

static void spare_add(heap *self, arpool_slab *slab) {
    if (self->spare_count == MOST_SPARES || self->spare_count == LEAST_SPARES + self->fetches)
        spare_evict_oldest(self);
    arpool_slab **newest = &self->spares[slab->used ? arpool_size_class(slab->size) : EMPTY_SPARES];
    slab->older = *newest ? *newest : slab;
    slab->newer = *newest ? (*newest)->newer : slab;
    slab->older->newer = slab->newer->older = *newest = slab;
    self->spare_count++;
}

static bool has_joined_depot(const heap *self) {
    return self->fetches >= FETCHES_TO_JOIN_DEPOT;
}

void nursery_after_fork(void) {
    const heap *self = arpool_this_thread.heap != &no_heap ? (heap *)arpool_this_thread.heap : NULL;
    depots_after_fork(self && has_joined_depot(self) ? self->depot : NULL);
}

static void heap_close(arpool_exit_hook *hook) {
    (void)hook;
    heap *self = (heap *)arpool_this_thread.heap;
    for (size_t size_class = 0; size_class < ARPOOL_NURSERY_CLASSES; size_class++) {
        for (arpool_link *ready = self->base.ready[size_class], *next; ready; ready = next) {
            next = (arpool_link *)*ready;
            arpool_nursery_free(ready);
        }
        if (self->current[size_class])
            depot_give(self->current[size_class]);
    }
    while (self->spare_count)
        spare_evict_oldest(self);
    if (has_joined_depot(self))
        depot_leave(self->depot);
    arpool_this_thread.heap = &no_heap;
    free(self);
}

static ARPOOL_THREAD_LOCAL arpool_exit_hook exit_hook = {.run = heap_close};

/* Null if memory has run out. */
static heap *heap_of_thread(void) {
    if (ARPOOL_LIKELY(arpool_this_thread.heap != &no_heap))
        return (heap *)arpool_this_thread.heap;
    heap *self = calloc(1, sizeof *self);
    if (!self)
        return NULL;
    self->depot = depot_first();
    arpool_this_thread.heap = &self->base;
    arpool_at_thread_exit(&exit_hook);
    return self;
}

static arpool_slab *own(heap *self, arpool_slab *slab) {
    __atomic_store_n(&slab->heap, &self->base, __ATOMIC_RELAXED);
    return slab;
}

static arpool_slab *fetched(heap *self, arpool_slab *slab) {
    if (!slab)
        return NULL;
    if (++self->fetches == FETCHES_TO_JOIN_DEPOT)
        self->depot = depot_join();
    return own(self, slab);
}

static arpool_slab *empty_slab(heap *self) {
    arpool_slab *slab = spare_take_newest(self, EMPTY_SPARES);
    return slab ? slab : fetched(self, depot_take_empty(self->depot));
}

/* The space between survivors is used before any empty slab is. */
static arpool_slab *next_slab(heap *self, size_t size_class) {
    arpool_slab *slab = spare_take_newest(self, size_class);
    if (slab || (slab = fetched(self, depot_take_partial(self->depot, size_class))))
        return slab;
    if ((slab = empty_slab(self)))
        slab_format(slab, size_class * ARPOOL_NURSERY_STEP);
    return slab;
}

void *arpool_nursery_refill(size_t size_class) {
    if (ARPOOL_UNLIKELY(!arpool_uses_nursery())) {
        arpool_this_thread.nursery_largest = 0;
        return NULL;
    }
    heap *self = heap_of_thread();
    if (!self)
        return NULL;
    if (++self->refills % REFILLS_PER_DECAY == 0)
        depots_decay();
    arpool_slab **current = &self->current[size_class];
    if (*current) {
        slab_collect(*current);
        if (slab_state_by_use(*current) == SLAB_FULL) {
            depot_give(*current);
            *current = NULL;
        }
    }
    if (!*current && !(*current = next_slab(self, size_class)))
        return NULL;
    arpool_link *first = slab_take_free(*current);
    self->base.ready[size_class] = (arpool_link *)*first;
    return first;
}

static void keep_as_spare(arpool_slab *slab) {
    heap *self = heap_of_thread();
    if (self)
        spare_add(self, own(self, slab));
    else
        depot_give(slab);
}

void arpool_nursery_free_remote(void *memory) {
    arpool_slab *slab = arpool_slab_of(memory);
    if (!slab_free_remote(slab, memory))
        return;
    shelves_unlist(slab);
    keep_as_spare(slab);
}

void arpool_nursery_slab_emptied(arpool_slab *slab) {
    heap *self = (heap *)arpool_this_thread.heap;
    size_t size_class = arpool_size_class(slab->size);
    if (slab == self->current[size_class])
        return;
    spare_remove(self, size_class, slab);
    spare_add(self, slab);
}

void *nursery_borrow_slab(void) {
    heap *self = heap_of_thread();
    arpool_slab *slab = self ? empty_slab(self) : NULL;
    return slab ? slab_memory(slab) : NULL;
}

void nursery_return_slab(void *memory) {
    keep_as_spare(arpool_slab_of(memory));
}
