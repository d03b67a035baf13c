/* Each arena has a byte for each slab, which repeats the state that it is listed in. A search reads
 * those, so a slab leaves the depot without being unlinked from anything. Only a slab's owner
 * writes its byte. All of this file's atomics are hints but the list of arenas: the slab's word
 * decides.
 */
#include "core/nursery/depot.h"

#include "core/segments.h"

#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

/* Never unmapped, so a stale hint is still safe to follow. */
typedef struct arena {
    arpool_slab slabs[SLABS_PER_ARENA];
    uint8_t listed_as[SLABS_PER_ARENA];
    struct arena *older;
    bool has_returned_pages;
} arena;

enum {
    FIRST_SLAB = (sizeof(arena) + ARPOOL_SLAB_BYTES - 1) / ARPOOL_SLAB_BYTES,
    NOT_LISTED = SLAB_OWNED,

    /* Empty slabs go back to the system when there are more than LEAST_KEPT. A program that soon
     * needs them again is in a cycle, not after a spike, and may keep as many more for a while. */
    LEAST_KEPT = (2 << 20) / ARPOOL_SLAB_BYTES,
    MOST_KEPT = (64 << 20) / ARPOOL_SLAB_BYTES,
    SOON_SECONDS = 10,
};

static struct shelf {
    _Alignas(64) long count;
    arpool_slab *search_from;
} shelves[SLAB_LISTED_STATES];

static arena *newest_arena;
static long arena_count;
static long kept = LEAST_KEPT;
static time_t last_returned;

#define LOAD(variable) __atomic_load_n(&(variable), __ATOMIC_RELAXED)
#define STORE(variable, value) __atomic_store_n(&(variable), value, __ATOMIC_RELAXED)
#define ADD(variable, value) __atomic_add_fetch(&(variable), value, __ATOMIC_RELAXED)

static uint8_t *listing_of(const arpool_slab *slab) {
    return &((arena *)slab_arena(slab))->listed_as[slab_index(slab)];
}

/* Release and acquire, so that a search sees the header of the arena that it starts in. */
static void search_from(slab_state state, arpool_slab *slab) {
    __atomic_store_n(&shelves[state].search_from, slab, __ATOMIC_RELEASE);
}

static arpool_slab *search_start(slab_state state) {
    return __atomic_load_n(&shelves[state].search_from, __ATOMIC_ACQUIRE);
}

void depot_unlist(arpool_slab *slab) {
    slab_state state = LOAD(*listing_of(slab));
    if (state == (slab_state)NOT_LISTED)
        return;
    ADD(shelves[state].count, -1);
    STORE(*listing_of(slab), NOT_LISTED);
}

/* Listed first: once it is abandoned, the next owner may be unlisting it. */
static bool try_give(arpool_slab *slab, slab_state state) {
    if (state != SLAB_FULL) {
        STORE(*listing_of(slab), state);
        ADD(shelves[state].count, 1);
        search_from(state, slab);
    }
    if (slab_try_abandon(slab, state))
        return true;
    depot_unlist(slab);
    return false;
}

static arpool_slab *next_slab(const arpool_slab *slab) {
    arena *home = slab_arena(slab);
    if (slab_index(slab) + 1 < SLABS_PER_ARENA)
        return &home->slabs[slab_index(slab) + 1];
    arena *next = home->older ? home->older : __atomic_load_n(&newest_arena, __ATOMIC_ACQUIRE);
    return &next->slabs[FIRST_SLAB];
}

/* A few stragglers in a large heap are not worth a search. Leaving them keeps the average search
 * within a few arenas, however many there are. */
static arpool_slab *take(slab_state state) {
    enum { ARENAS_PER_SEARCH = 4 };
    if (LOAD(shelves[state].count) <= LOAD(arena_count) / ARENAS_PER_SEARCH)
        return NULL;
    arpool_slab *start = search_start(state);
    for (arpool_slab *slab = start; slab;) {
        if (LOAD(*listing_of(slab)) == state && slab_try_claim(slab, state)) {
            depot_unlist(slab);
            search_from(state, slab);
            return slab;
        }
        if ((slab = next_slab(slab)) == start)
            break;
    }
    return NULL;
}

/* Where huge pages are on, the first object would take 2 MiB, and the kernel would later fill in
 * again what has been returned. */
static void forbid_huge_pages(arena *home) {
    madvise(home, ARPOOL_ARENA_BYTES, MADV_NOHUGEPAGE);
}

/* Returns its first slab, and lists the others. */
static arpool_slab *arena_new(void) {
    arena *fresh = memory_map(ARPOOL_ARENA_BYTES, ARPOOL_ARENA_BYTES);
    if (!fresh)
        return NULL;
    if (!LOAD(arena_count))
        forbid_huge_pages(fresh);
    arpool_slab *first = &fresh->slabs[FIRST_SLAB];
    slab_try_claim(first, SLAB_UNTOUCHED);
    *listing_of(first) = NOT_LISTED;
    fresh->older = __atomic_load_n(&newest_arena, __ATOMIC_ACQUIRE);
    while (!__atomic_compare_exchange_n(&newest_arena, &fresh->older, fresh, true, __ATOMIC_ACQ_REL,
                                        __ATOMIC_ACQUIRE)) {
    }
    ADD(arena_count, 1);
    search_from(SLAB_UNTOUCHED, first);
    ADD(shelves[SLAB_UNTOUCHED].count, SLABS_PER_ARENA - FIRST_SLAB - 1);
    return first;
}

static time_t seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
    return now.tv_sec;
}

static bool has_returned_lately(void) {
    return seconds_now() - LOAD(last_returned) <= SOON_SECONDS;
}

arpool_slab *depot_take_partial(size_t size_class) {
    return take((slab_state)size_class);
}

arpool_slab *depot_take_empty(void) {
    arpool_slab *slab = take(SLAB_EMPTY);
    if (slab)
        return slab;
    if (!(slab = take(SLAB_RETURNED)))
        return (slab = take(SLAB_UNTOUCHED)) ? slab : arena_new();
    if (LOAD(kept) < MOST_KEPT && has_returned_lately())
        ADD(kept, 1);
    return slab;
}

/* Where a page is larger than a slab, one that the run shares with its neighbours stays. */
static void return_run(arpool_slab *first, size_t length) {
    uintptr_t page = (uintptr_t)getpagesize(), start = (uintptr_t)slab_memory(first);
    uintptr_t end = (start + length * ARPOOL_SLAB_BYTES) & -page;
    start = (start + page - 1) & -page;
    arena *home = slab_arena(first);
    if (!LOAD(home->has_returned_pages)) {
        forbid_huge_pages(home);
        STORE(home->has_returned_pages, true);
    }
    if (start < end)
        madvise((void *)start, end - start, MADV_DONTNEED);
    while (length--)
        try_give(first + length, SLAB_RETURNED); /* nobody can free into an empty slab */
}

/* A search goes upwards, so neighbours come together and share a system call. */
static void return_empty_slabs(long most) {
    STORE(kept, LEAST_KEPT);
    STORE(last_returned, seconds_now());
    for (arpool_slab *next = take(SLAB_EMPTY), *first; (first = next);) {
        size_t length = 1;
        while ((next = --most > 0 ? take(SLAB_EMPTY) : NULL) == first + length)
            length++;
        return_run(first, length);
    }
}

void depot_give(arpool_slab *slab) {
    __atomic_store_n(&slab->heap, NULL, __ATOMIC_RELAXED);
    slab_state state;
    do
        slab_collect(slab);
    while (!try_give(slab, state = slab_state_by_use(slab)));
    if (state != SLAB_EMPTY)
        return;
    long count = LOAD(shelves[SLAB_EMPTY].count);
    if (count > LOAD(kept) + LOAD(arena_count))
        return_empty_slabs(count);
}

void depot_decay(void) {
    long count = LOAD(shelves[SLAB_EMPTY].count);
    if (count > LEAST_KEPT + LOAD(arena_count) && !has_returned_lately())
        return_empty_slabs(count);
}
