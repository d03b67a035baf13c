#include "harness/check/allocation.h"

#include <sys/resource.h>

/* Every byte of the body is the low byte of its length. */
typedef struct {
    arpool_object base;
    size_t length;
    unsigned char body[];
} patterned;

static void require_intact(void *object) {
    const patterned *self = object;
    for (size_t i = 0; i < self->length; i++)
        if (self->body[i] != (unsigned char)self->length)
            trial_fail(FAULT_MEMORY, "an object was overwritten while it was alive");
}

static patterned *patterned_new(const arpool_plugin *pool, size_t length) {
    static const arpool_class cls = {"patterned", sizeof(patterned), .dealloc = require_intact};
    arpool_counting counting = pool->uses_helper_threads ? ARPOOL_ATOMIC : ARPOOL_PLAIN;
    patterned *self = arpool_new_in_pool(pool, &cls, sizeof *self + length, counting);
    if ((uintptr_t)self % ARPOOL_MALLOC_ALIGNMENT)
        trial_fail(FAULT_MEMORY, "an object was not aligned to %d bytes", ARPOOL_MALLOC_ALIGNMENT);
    self->length = length;
    memset(self->body, (unsigned char)length, length);
    return self;
}

static void pop_and_catch_up(const arpool_plugin *pool, void *token) {
    pool->pop(token);
    if (pool->catch_up)
        pool->catch_up();
}

/* A survivor's length is noted apart, for a new object in its place would be intact too. */
static void keep_survivors(const arpool_plugin *pool, unsigned count) {
    enum { POOL = 50, SURVIVES_EVERY = 7, LARGE_EVERY = 1001, LARGE = 200000 };
    struct survivor {
        patterned *object;
        size_t length;
    } *survivors = g_new(struct survivor, count), *end = survivors;
    for (unsigned made = 0; made < count;) {
        void *token = pool->push();
        for (unsigned i = 0; i < POOL && made < count; i++, made++) {
            size_t length = (made + 1) % LARGE_EVERY ? made * 37 % 251 : LARGE;
            patterned *object = patterned_new(pool, length);
            if (made % SURVIVES_EVERY == 0)
                *end++ = (struct survivor){arpool_retain(object), length};
            if (made % 3 == 2) /* it is never in a pool */
                arpool_release(object);
            else
                pool->autorelease(object);
        }
        pop_and_catch_up(pool, token);
    }
    for (const struct survivor *each = survivors; each != end; each++) {
        if (each->object->length != each->length || arpool_retain_count(each->object) != 1)
            trial_fail(FAULT_MEMORY, "an object that outlived its pool was overwritten");
        arpool_release(each->object);
    }
    g_free(survivors);
}

static double peak_resident_bytes(void) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return (double)usage.ru_maxrss * 1024;
}

/* The system counts resident memory in batches, so a growth must pass this too. */
#define RESIDENT_SLACK (1024.0 * 1024)

static void churn(const arpool_plugin *pool, unsigned count) {
    enum { POOL = 100, LENGTH = 40, BYTES_ALLOWED_EACH = 16 };
    double before = peak_resident_bytes();
    for (unsigned made = 0; made < count; made += POOL) {
        void *token = pool->push();
        for (unsigned i = 0; i < POOL; i++)
            pool->autorelease(patterned_new(pool, LENGTH));
        pop_and_catch_up(pool, token);
    }
    double growth = peak_resident_bytes() - before;
    if (growth > RESIDENT_SLACK + (double)count * BYTES_ALLOWED_EACH)
        trial_fail(FAULT_MEMORY, "memory grew by %.0f KiB, with at most %d objects alive",
                   growth / 1024, POOL);
}

static void weigh_entries(const arpool_plugin *pool, unsigned count) {
    void **objects = g_new(void *, count);
    for (unsigned i = 0; i < count; i++)
        objects[i] = patterned_new(pool, 0);
    void *token = pool->push();
    double before = peak_resident_bytes();
    for (unsigned i = 0; i < count; i++)
        pool->autorelease(objects[i]);
    double growth = peak_resident_bytes() - before;
    if (growth > RESIDENT_SLACK + count)
        trial_fail(FAULT_MEMORY, "the entries took %.0f KiB of storage", growth / 1024);
    pop_and_catch_up(pool, token);
    g_free(objects);
}

void allocation_perform(const arpool_plugin *pool, const script_step *step) {
    if (step->action == DO_KEEP_SURVIVORS)
        keep_survivors(pool, step->count);
    else if (step->action == DO_CHURN)
        churn(pool, step->count);
    else
        weigh_entries(pool, step->count);
}
