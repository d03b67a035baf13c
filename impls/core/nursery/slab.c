/* One slab: its free list, its remote list, and how it passes from one owner to the next. */
#include "core/nursery/slab.h"

enum {
    CARVED_BYTES = 4096, /* at a time, so that a size in light use takes one page */
    /* Fewer free places than this do not pay for the atomic instructions that change an owner. */
    WORTH_OWNING = 8,
    MOST_IDLE_BYTES = ARPOOL_SLAB_BYTES / 16,
};

/* The slab's `remote`. It is only ever taken whole, so it has no ABA problem. */
typedef union {
    uint64_t word;
    struct {
        uint16_t newest, oldest; /* offsets in the slab */
        uint16_t length;
        uint8_t adopt_at; /* the free that would make it this long takes the slab; 0 if owned */
        uint8_t state;
    };
} remote_list;

static const remote_list owned = {.state = SLAB_OWNED};

static remote_list load_remote(const arpool_slab *slab) {
    return (remote_list){__atomic_load_n(&slab->remote, __ATOMIC_RELAXED)};
}

/* Release publishes a freed object, or all of an abandoned slab. Acquire is for taking them. */
static bool replace_remote(arpool_slab *slab, remote_list *seen, remote_list wanted) {
    return __atomic_compare_exchange_n(&slab->remote, &seen->word, wanted.word, false,
                                       __ATOMIC_ACQ_REL, __ATOMIC_RELAXED);
}

static arpool_link *link_at(const arpool_slab *slab, size_t offset) {
    return (arpool_link *)(slab_memory(slab) + offset);
}

static void splice(arpool_slab *slab, remote_list taken) {
    if (!taken.length)
        return;
    *link_at(slab, taken.oldest) = (uintptr_t)slab->free;
    slab->free = link_at(slab, taken.newest);
    slab->used -= taken.length;
}

/* Once the object is on the list the slab may be anyone's, so adopting is the same step. */
bool slab_free_remote(arpool_slab *slab, void *memory) {
    uint16_t offset = (uintptr_t)memory % ARPOOL_SLAB_BYTES;
    remote_list seen = load_remote(slab), longer;
    bool adopts;
    do {
        *(arpool_link *)memory = (uintptr_t)link_at(slab, seen.newest);
        longer = seen;
        longer.newest = offset;
        longer.oldest = seen.length ? seen.oldest : offset;
        adopts = ++longer.length == seen.adopt_at;
    } while (!replace_remote(slab, &seen, adopts ? owned : longer));
    if (adopts)
        splice(slab, longer);
    return adopts;
}

bool slab_try_claim(arpool_slab *slab, slab_state state) {
    for (remote_list seen = load_remote(slab); seen.state == state;) {
        if (replace_remote(slab, &seen, owned)) {
            splice(slab, seen);
            return true;
        }
    }
    return false;
}

void slab_collect(arpool_slab *slab) {
    if (load_remote(slab).length)
        splice(slab,
               (remote_list){__atomic_exchange_n(&slab->remote, owned.word, __ATOMIC_ACQUIRE)});
}

static unsigned capacity(const arpool_slab *slab) {
    return ARPOOL_SLAB_BYTES / slab->size;
}

static unsigned worth_owning(const arpool_slab *slab) {
    return slab->size * WORTH_OWNING <= MOST_IDLE_BYTES ? WORTH_OWNING
                                                        : MOST_IDLE_BYTES / slab->size;
}

/* The last object's free adopts at the latest, so no slab falls empty with nobody to notice. */
bool slab_try_abandon(arpool_slab *slab, slab_state state) {
    remote_list seen = owned, abandoned = {.state = state};
    abandoned.adopt_at = slab->used < worth_owning(slab) ? slab->used : worth_owning(slab);
    return replace_remote(slab, &seen, abandoned);
}

slab_state slab_state_by_use(const arpool_slab *slab) {
    if (!slab->used)
        return SLAB_EMPTY;
    return (slab->used + worth_owning(slab)) * slab->size > ARPOOL_SLAB_BYTES
               ? SLAB_FULL
               : (slab_state)arpool_size_class(slab->size);
}

void slab_format(arpool_slab *slab, unsigned size) {
    slab->free = NULL;
    slab->carved = 0;
    slab->size = size;
}

/* Links the places that end in the next page, in the order of their addresses. */
static void carve(arpool_slab *slab) {
    size_t size = slab->size, start = slab->carved * size;
    size_t page_end = (start + size + CARVED_BYTES - 1) / CARVED_BYTES * CARVED_BYTES;
    slab->carved = (unsigned)page_end / slab->size;
    char *first = slab_memory(slab) + start, *last = slab_memory(slab) + (slab->carved - 1) * size;
#pragma GCC unroll 4
    for (char *each = first; each != last; each += size)
        *(arpool_link *)each = (uintptr_t)(each + size);
    *(arpool_link *)last = (uintptr_t)slab->free;
    slab->free = (arpool_link *)first;
}

arpool_link *slab_take_free(arpool_slab *slab) {
    if ((slab->carved - slab->used) * slab->size < CARVED_BYTES / 2 &&
        slab->carved < capacity(slab))
        carve(slab);
    arpool_link *list = slab->free;
    slab->free = NULL;
    slab->used = slab->carved;
    return list;
}
