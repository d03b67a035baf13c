/* Pools for a runtime that counts its own objects.
 *
 *     arpool_token pool = arpool_push();
 *     value *v = arpool_autorelease_foreign(value_new(), value_release);
 *     arpool_pop_foreign(pool, value_release);
 */
#pragma once

#include <arpool/arpool.h>

/* Has the pop call release(object), and returns the object. Null and tagged pointers pass through.
 * In flat it takes one slot. */
#define arpool_autorelease_foreign(...) arpool_autorelease_foreign_at(__VA_ARGS__, ARPOOL_HERE)

ARPOOL_INLINE void *arpool_autorelease_foreign_at(void *object, void (*release)(void *),
                                                  arpool_site site) {
    arpool_impl_add_foreign(object, release, site);
    return object;
}

/* arpool_pop, with this release inlined. Any other pop does the same work through a pointer. */
ARPOOL_INLINE void arpool_pop_foreign(arpool_token token, void (*release)(void *)) {
    if (ARPOOL_UNLIKELY(!arpool_impl_try_pop_foreign(token, release)))
        ARPOOL_POOL->pop(token);
    arpool_front_settle(ARPOOL_POOL);
}
