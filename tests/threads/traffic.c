#include "traffic.h"

#include "tests/support/filled.h"
#include "tests/support/pretend_clock.h"

#include <sys/mman.h>

enum {
    PLACES = 16,
    CHAIN_BYTES = 3 * ARPOOL_SLAB_BYTES,
    WAVE_BYTES = 5 << 20, /* more than a heap and the depot keep between them */
    STEPS_PER_WAVE = 200,
};

__thread volatile sig_atomic_t traffic_phase;

static filled *places[PLACES];

/* Relaxed, so that the test adds no ordering of its own. */
static long alive;
static traffic_totals totals;

static void add_to(long *total, long change) {
    __atomic_fetch_add(total, change, __ATOMIC_RELAXED);
}

/* Or the nursery would see a cycle, and soon stop returning memory. */
__attribute__((constructor)) static void hurry_the_clock(void) {
    seconds_between_readings = 3600;
}

int madvise(void *start, size_t size, int advice) {
    add_to(&totals.returns, advice == MADV_DONTNEED);
    return (int)syscall(SYS_madvise, start, size, advice);
}

void *__real_arpool_nursery_refill(size_t size_class);

void *__wrap_arpool_nursery_refill(size_t size_class) {
    traffic_phase = IN_REFILL;
    void *memory = __real_arpool_nursery_refill(size_class);
    traffic_phase = ELSEWHERE;
    return memory;
}

static bool is_mine(const arpool_slab *slab) {
    return __atomic_load_n(&slab->heap, __ATOMIC_RELAXED) == ARPOOL_THREAD->heap;
}

static __thread const arpool_slab *freeing_remotely;

static void parcel_dealloc(void *object) {
    filled *self = object;
    filled_check(self);
    add_to(&alive, -1);
    bool is_remote = (self->base.isa & ARPOOL_ISA_NURSERY) && !is_mine(arpool_slab_of(self));
    freeing_remotely = is_remote ? arpool_slab_of(self) : NULL;
    traffic_phase = is_remote ? IN_REMOTE_FREE : ELSEWHERE;
}

static const arpool_class parcel_class = {
    .name = "parcel", .size = sizeof(filled), .dealloc = parcel_dealloc};

static filled *release_first(filled *chain) {
    filled *rest = chain->next;
    freeing_remotely = NULL;
    arpool_release(chain);
    traffic_phase = ELSEWHERE;
    if (freeing_remotely && is_mine(freeing_remotely))
        add_to(&totals.adoptions, 1);
    return rest;
}

static void release_all(filled *chain) {
    while (chain)
        chain = release_first(chain);
}

/* Half of all chains have the same size, so that threads compete for its slabs. */
static filled *make_chain(size_t bytes, size_t smallest, unsigned *seed) {
    size_t size =
        smallest + rand_r(seed) % 2 * (rand_r(seed) % (ARPOOL_NURSERY_LARGEST + 16 - smallest));
    arpool_counting counting = rand_r(seed) % 3;
    bool disowns = rand_r(seed) % 2;
    filled *chain = NULL;
    for (size_t count = bytes / size; count > 0; count--) {
        chain = filled_new(&parcel_class, size, counting, chain);
        if (disowns)
            arpool_disown(chain);
        add_to(&alive, 1);
    }
    return chain;
}

/* Leaves one object in every `period`. */
static filled *thin(filled *chain, int period) {
    for (filled *kept = chain; kept; kept = kept->next)
        for (int i = 1; i < period && kept->next; i++)
            kept->next = release_first(kept->next);
    return chain;
}

static filled *swap(unsigned *seed, filled *chain) {
    return __atomic_exchange_n(&places[rand_r(seed) % PLACES], chain, __ATOMIC_ACQ_REL);
}

void traffic(unsigned thread, unsigned *seed) {
    filled *made = rand_r(seed) % STEPS_PER_WAVE ? make_chain(rand_r(seed) % CHAIN_BYTES, 64, seed)
                                                 : make_chain(WAVE_BYTES, 400, seed);
    filled *survivors = thin(swap(seed, made), 1 << rand_r(seed) % 6);
    release_all(swap(seed, survivors));
    arpool_settle();
    traffic_phase = ELSEWHERE;
}

traffic_totals traffic_finish(void) {
    for (unsigned place = 0; place < PLACES; place++) {
        release_all(places[place]);
        places[place] = NULL;
    }
    REQUIRE(alive == 0);
    return totals;
}
