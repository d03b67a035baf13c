#include "core/nursery/depot.h"

#include "core/nursery/shelves.h"

#include <time.h>

enum {
    DEPOTS = 32,

    /* Empty slabs go back to the system when there are more than LEAST_KEPT. A program that soon
     * needs them again is in a cycle, not after a spike, and may keep as many more for a while. */
    LEAST_KEPT = (2 << 20) / ARPOOL_SLAB_BYTES,
    MOST_KEPT = (64 << 20) / ARPOOL_SLAB_BYTES,
    SOON_SECONDS = 10,

    IDLE_SECONDS = 1, /* without a take, after which others may take from a depot */
};

struct depot {
    _Alignas(128) shelves slabs;
    long kept_for_cycle;
    time_t last_returned;
};

static depot depots[DEPOTS];

/* Apart from the depots, because every thread reads them. */
static int members[DEPOTS];
static time_t last_taken[DEPOTS];
static int last_joined; /* the highest */

depot *depot_first(void) {
    return depots;
}

depot *depot_join(void) {
    int best, fewest;
    do {
        best = 0;
        fewest = LOAD(members[0]);
        for (int i = 1, count; i < DEPOTS; i++)
            if ((count = LOAD(members[i])) < fewest) {
                best = i;
                fewest = count;
            }
    } while (!__atomic_compare_exchange_n(&members[best], &fewest, fewest + 1, true,
                                          __ATOMIC_RELAXED, __ATOMIC_RELAXED));
    for (int last = LOAD(last_joined);
         last < best && !__atomic_compare_exchange_n(&last_joined, &last, best, true,
                                                     __ATOMIC_RELAXED, __ATOMIC_RELAXED);) {
    }
    return &depots[best];
}

static time_t seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
    return now.tv_sec;
}

static bool has_returned_lately(const depot *self) {
    return seconds_now() - LOAD(self->last_returned) <= SOON_SECONDS;
}

/* The slab for each arena is for the stragglers that no search takes. */
static bool has_more_empty_than(const depot *self, long allowed) {
    bool is_used = self == depot_first() || LOAD(members[self - depots]);
    return LOAD(self->slabs.by_state[SLAB_EMPTY].count) >
           allowed + (is_used ? LEAST_KEPT : 0) + LOAD(self->slabs.arena_count);
}

static void return_empty_slabs(depot *self) {
    STORE(self->kept_for_cycle, 0);
    STORE(self->last_returned, seconds_now());
    shelves_return_empty(&self->slabs, LOAD(self->slabs.by_state[SLAB_EMPTY].count));
}

static void trim(depot *self) {
    if (has_more_empty_than(self, LOAD(self->kept_for_cycle)))
        return_empty_slabs(self);
}

void depot_leave(depot *self) {
    ADD(members[self - depots], -1);
    trim(self);
}

void depots_decay(void) {
    for (depot *each = depots; each <= depots + LOAD(last_joined); each++)
        if (has_more_empty_than(each, 0) && !has_returned_lately(each))
            return_empty_slabs(each);
}

void depots_after_fork(depot *joined) {
    memset(members, 0, sizeof members);
    if (joined)
        members[joined - depots] = 1;
}

static arpool_slab *take_here_or_from_idle(depot *self, slab_state state) {
    time_t now = seconds_now();
    if (LOAD(last_taken[self - depots]) != now)
        STORE(last_taken[self - depots], now);
    arpool_slab *slab = shelves_take(&self->slabs, state);
    for (int i = LOAD(last_joined); !slab && i >= 0; i--)
        if (&depots[i] != self && (!LOAD(members[i]) || now - LOAD(last_taken[i]) > IDLE_SECONDS))
            slab = shelves_take(&depots[i].slabs, state);
    return slab;
}

arpool_slab *depot_take_partial(depot *self, size_t size_class) {
    return take_here_or_from_idle(self, (slab_state)size_class);
}

arpool_slab *depot_take_empty(depot *self) {
    arpool_slab *slab = take_here_or_from_idle(self, SLAB_EMPTY);
    if (slab)
        return slab;
    if ((slab = shelves_take(&self->slabs, SLAB_RETURNED))) {
        if (LOAD(self->kept_for_cycle) < MOST_KEPT - LEAST_KEPT && has_returned_lately(self))
            ADD(self->kept_for_cycle, 1);
        return slab;
    }
    slab = shelves_take(&self->slabs, SLAB_UNTOUCHED);
    return slab ? slab : shelves_take_from_new_arena(&self->slabs);
}

void depot_give(arpool_slab *slab) {
    __atomic_store_n(&slab->heap, NULL, __ATOMIC_RELAXED);
    slab_state state;
    do
        slab_collect(slab);
    while (!shelves_try_give(slab, state = slab_state_by_use(slab)));
    if (state == SLAB_EMPTY)
        trim((depot *)shelves_of(slab));
}
