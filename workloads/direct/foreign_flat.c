/* Another runtime's objects in flat. */
#include "workloads/direct/foreign.h"

#include <arpool/foreign.h>

static void *foreign_push(void) {
    return arpool_push();
}

static void foreign_autorelease(void *object) {
    arpool_autorelease_foreign(object, foreign_release);
}

static void foreign_pop(void *token) {
    arpool_pop_foreign(token, foreign_release);
}

DIRECT_BINDING(ARPOOL_POOL, DIRECT_FILL, DIRECT_ALLOC(foreign_alloc));
