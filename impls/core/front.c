/* The slow side of the gate: everything that autorelease does besides storing a pointer. */
#include "core/destroy.h"
#include "core/pool.h"

enum { MANY = 1 << 16 };

/* A dealloc that was left by a jump never opens the gate again, and nothing says that it is gone.
 * So the gate opens by itself after more autoreleases than a dealloc is likely to make. If that one
 * returns after all, its memory is kept (see destroy.c), and the next is given twice as many.
 */
static ARPOOL_COLD long long gate_after_many(long long gate) {
    enum { MAX_DOUBLINGS = 30 };
    size_t doublings = destruction_count_freed_later();
    bool seems_abandoned =
        doublings < MAX_DOUBLINGS && ARPOOL_GATE_IN_DEALLOC - gate > (long long)MANY << doublings;
    return gate <= ARPOOL_GATE_SHUT || seems_abandoned ? ARPOOL_GATE_OPEN : gate - 1;
}

/* A plug-in, which has no walk, is promised that it never gets a dying object. */
ARPOOL_INLINE void count_against_gate(const arpool_plugin *pool) {
    long long gate = ARPOOL_THREAD->gate;
    if (ARPOOL_LIKELY(gate > ARPOOL_GATE_IN_DEALLOC - MANY))
        ARPOOL_THREAD->gate = gate - 1;
    else if (gate <= ARPOOL_GATE_SHUT || pool->walk)
        ARPOOL_THREAD->gate = gate_after_many(gate);
}

/* What the pool should store for the object, if anything. */
ARPOOL_INLINE void *admit(void *object, const arpool_plugin *pool, arpool_site site) {
    if (!arpool_is_object(object))
        return NULL;
    if (ARPOOL_UNLIKELY(object_is_dying(object))) {
        require_not_dead(object, "autoreleased");
        arpool_release(object); /* which only balances a retain */
        return NULL;
    }
    if (ARPOOL_UNLIKELY(debug_modes))
        return debug_modes & DEBUG_SITES ? site_box_new(object, site) : object;
    count_against_gate(pool);
    return object;
}

void arpool_autorelease_checked(void *object, const arpool_plugin *pool, arpool_site site) {
    if (ARPOOL_UNLIKELY(debug_modes & DEBUG_MISSING_POOLS) && arpool_is_object(object) &&
        !object_is_dying(object) && pool->is_open && !pool->is_open()) {
        debug_report_missing_pool(object, site);
        return;
    }
    void *entry = admit(object, pool, site);
    if (entry)
        pool->autorelease(entry);
}

/* Null and tagged pointers each set the lowest bit, so a vector of them needs no branch. */
#define REFUSAL_BIT(word) ((word) | ((word)-1) >> 63)

bool arpool_all_pass_gate(void *const *objects, size_t count) {
    typedef uintptr_t words __attribute__((vector_size(16)));
    enum { LANES = sizeof(words) / sizeof(uintptr_t) };
    words seen = {0}, next;
    void *const *end = objects + count;
#pragma GCC unroll 4
    for (size_t left = count / LANES; left; left--, objects += LANES) {
        memcpy(&next, objects, sizeof next);
        seen |= REFUSAL_BIT(next);
    }
    uintptr_t refused = seen[0] | seen[1] | (objects != end ? REFUSAL_BIT((uintptr_t)*objects) : 0);
    return !(refused & 1) && ARPOOL_THREAD->gate == ARPOOL_GATE_OPEN;
}

/* A return value needs no pool if the caller claims it, so a missing one is not reported. */
void arpool_offer_checked(void *object, const arpool_plugin *pool, arpool_site site) {
    void *entry = admit(object, pool, site);
    if (entry)
        (pool->offer ? pool->offer : pool->autorelease)(entry);
}

static void run_cleanup(void *self) {
    cleanup_box *box = self;
    box->cleanup(box->pointer);
}

const arpool_class cleanup_box_class = {
    .name = "cleanup", .size = sizeof(cleanup_box), .dealloc = run_cleanup};

void arpool_defer_boxed(void *pointer, void (*cleanup)(void *), const arpool_plugin *pool,
                        arpool_site site) {
    if (ARPOOL_UNLIKELY(!cleanup))
        bad_cleanup(pointer);
    cleanup_box *box = arpool_new_counted(&cleanup_box_class, ARPOOL_PLAIN);
    box->pointer = pointer;
    box->cleanup = cleanup;
    arpool_front_autorelease(pool, pool->autorelease, box, site);
}

/* The pool that was just popped is gone, and the deallocs may autorelease. */
void arpool_settle_in_pool(const arpool_plugin *pool) {
    void *token = pool->push();
    arpool_settle();
    pool->pop(token);
}
