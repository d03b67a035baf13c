/* Each arena has a byte for each slab, which repeats the state that it is listed in. A search reads
 * those, so a slab leaves its shelf without being unlinked from anything. Only a slab's owner
 * writes its byte. All of this file's atomics are hints but the list of arenas: the slab's word
 * decides.
 */
#include "core/nursery/shelves.h"

#include "core/segments.h"

#include <sys/mman.h>
#include <unistd.h>

/* Never unmapped, so a stale hint is still safe to follow. */
typedef struct arena {
    arpool_slab slabs[SLABS_PER_ARENA];
    uint8_t listed_as[SLABS_PER_ARENA];
    shelves *shelves;
    struct arena *older;
    bool has_returned_pages;
} arena;

enum {
    FIRST_SLAB = (sizeof(arena) + ARPOOL_SLAB_BYTES - 1) / ARPOOL_SLAB_BYTES,
    NOT_LISTED = SLAB_OWNED,
};

shelves *shelves_of(const arpool_slab *slab) {
    return ((arena *)slab_arena(slab))->shelves;
}

static uint8_t *listing_of(const arpool_slab *slab) {
    return &((arena *)slab_arena(slab))->listed_as[slab_index(slab)];
}

/* Release, so that a search sees the header of the arena that it starts in. */
static void search_from(struct shelf *shelf, arpool_slab *slab) {
    __atomic_store_n(&shelf->search_from, slab, __ATOMIC_RELEASE);
}

void shelves_unlist(arpool_slab *slab) {
    slab_state state = LOAD(*listing_of(slab));
    if (state == (slab_state)NOT_LISTED)
        return;
    ADD(shelves_of(slab)->by_state[state].count, -1);
    STORE(*listing_of(slab), NOT_LISTED);
}

/* Listed first: once it is abandoned, the next owner may be unlisting it. */
bool shelves_try_give(arpool_slab *slab, slab_state state) {
    if (state != SLAB_FULL) {
        struct shelf *shelf = &shelves_of(slab)->by_state[state];
        STORE(*listing_of(slab), state);
        ADD(shelf->count, 1);
        search_from(shelf, slab);
    }
    if (slab_try_abandon(slab, state))
        return true;
    shelves_unlist(slab);
    return false;
}

static arena *newest_arena(const shelves *self) {
    return __atomic_load_n(&self->newest_arena, __ATOMIC_ACQUIRE);
}

static arpool_slab *next_slab(const arpool_slab *slab) {
    arena *home = slab_arena(slab);
    if (slab_index(slab) + 1 < SLABS_PER_ARENA)
        return &home->slabs[slab_index(slab) + 1];
    return &(home->older ? home->older : newest_arena(home->shelves))->slabs[FIRST_SLAB];
}

/* A few stragglers in a large heap are not worth a search. Leaving them keeps the average search
 * within a few arenas, however many there are. */
arpool_slab *shelves_take(shelves *self, slab_state state) {
    enum { ARENAS_PER_SEARCH = 4 };
    struct shelf *shelf = &self->by_state[state];
    if (LOAD(shelf->count) <= LOAD(self->arena_count) / ARENAS_PER_SEARCH)
        return NULL;
    arpool_slab *start = __atomic_load_n(&shelf->search_from, __ATOMIC_ACQUIRE);
    for (arpool_slab *slab = start; slab;) {
        if (LOAD(*listing_of(slab)) == state && slab_try_claim(slab, state)) {
            shelves_unlist(slab);
            search_from(shelf, slab);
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

arpool_slab *shelves_take_from_new_arena(shelves *self) {
    arena *fresh = memory_map(ARPOOL_ARENA_BYTES, ARPOOL_ARENA_BYTES);
    if (!fresh)
        return NULL;
    if (!LOAD(self->arena_count))
        forbid_huge_pages(fresh);
    arpool_slab *first = &fresh->slabs[FIRST_SLAB];
    slab_try_claim(first, SLAB_UNTOUCHED);
    *listing_of(first) = NOT_LISTED;
    fresh->shelves = self;
    fresh->older = newest_arena(self);
    while (!__atomic_compare_exchange_n(&self->newest_arena, &fresh->older, fresh, true,
                                        __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE)) {
    }
    ADD(self->arena_count, 1);
    search_from(&self->by_state[SLAB_UNTOUCHED], first);
    ADD(self->by_state[SLAB_UNTOUCHED].count, SLABS_PER_ARENA - FIRST_SLAB - 1);
    return first;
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
        shelves_try_give(first + length, SLAB_RETURNED); /* nobody can free into an empty slab */
}

/* A search goes upwards, so neighbours come together and share a system call. */
void shelves_return_empty(shelves *self, long most) {
    for (arpool_slab *next = shelves_take(self, SLAB_EMPTY), *first; (first = next);) {
        size_t length = 1;
        while ((next = --most > 0 ? shelves_take(self, SLAB_EMPTY) : NULL) == first + length)
            length++;
        return_run(first, length);
    }
}
