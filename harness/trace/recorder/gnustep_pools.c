/* NSAutoreleasePool's pushes, entries and drains. */
#include "harness/trace/recorder/gnustep.h"

typedef void drain_method(void *pool, void *selector);

static void *(*original_init)(void *pool, void *selector);
static void (*original_add)(void *pool, void *selector, void *object);
static drain_method *original_dealloc, *original_empty;

/* A pool's address is its token. GNUstep recycles pool objects, but only those that have ended. */
static void *recording_init(void *self, void *selector) {
    void *pool = original_init(self, selector);
    record_call(RUNTIME_GNUSTEP, CALL_PUSH, pool);
    return pool;
}

static void recording_add(void *pool, void *selector, void *object) {
    original_add(pool, selector, object);
    record_call(RUNTIME_GNUSTEP, CALL_AUTORELEASE, object);
}

static void record_drained(void *const *pool) {
    record_call(RUNTIME_GNUSTEP, CALL_DRAINED, *pool);
}

/* -dealloc calls -emptyPool, which deallocates the pools inside. The calls nested in this way name
 * a pool that is already draining, and the translation drops them. */
static void record_drain(call_kind kind, drain_method *original, void *pool, void *selector) {
    record_call(RUNTIME_GNUSTEP, kind, pool);
    __attribute__((cleanup(record_drained))) void *draining = pool; /* also if a dealloc throws */
    original(draining, selector);
}

static void recording_dealloc(void *pool, void *selector) {
    record_drain(CALL_POP, original_dealloc, pool, selector);
}

static void recording_empty(void *pool, void *selector) {
    record_drain(CALL_EMPTY, original_empty, pool, selector);
}

void record_gnustep_pools(void *class) {
    original_init = replace_method(class, "init", recording_init);
    original_add = replace_method(class, "addObject:", recording_add);
    original_dealloc = replace_method(class, "dealloc", recording_dealloc);
    original_empty = replace_method(class, "emptyPool", recording_empty);
}
