/* Autorelease pools: a per-thread stack of deferred releases.
 *
 *     arpool_token pool = arpool_push();
 *     node *n = arpool_autorelease(arpool_new(&node_class));
 *     arpool_pop(pool);
 *
 * The build chooses the pool by defining ARPOOL_IMPL, the same for the whole program.
 */
#pragma once

#include <arpool/detail/front.h>
#include <arpool/stack.h>
#include <arpool/weak.h>

#ifndef ARPOOL_IMPL
#define ARPOOL_IMPL flat
#endif

/* Defines the arpool_impl_ fast paths, their state ARPOOL_POOL_THREAD, and ARPOOL_POOL: the same
 * pool as a table of functions. */
/* clang-format off */
#include ARPOOL_TEXT(pools/ARPOOL_IMPL.h)
/* clang-format on */

typedef void *arpool_token;

ARPOOL_INLINE arpool_token arpool_push_at(arpool_site site) {
    return arpool_impl_push_at(site);
}

ARPOOL_INLINE void arpool_pop_inline(arpool_token token) {
    arpool_front_pop(ARPOOL_POOL, arpool_impl_pop, token);
}

ARPOOL_INLINE void *arpool_autorelease_at(void *object, arpool_site site) {
    ARPOOL_TLS_PREPARE(ARPOOL_POOL_THREAD);
    return arpool_front_autorelease(ARPOOL_POOL, arpool_impl_add, object, site);
}

ARPOOL_INLINE void arpool_autorelease_all_at(void *const *objects, size_t count, arpool_site site) {
    arpool_front_autorelease_all(ARPOOL_POOL, arpool_impl_add, arpool_impl_add_all, objects, count,
                                 site);
}

ARPOOL_INLINE void *arpool_defer_at(void *pointer, void (*cleanup)(void *), arpool_site site) {
    return arpool_front_defer(ARPOOL_POOL, arpool_impl_defer, pointer, cleanup, site);
}

ARPOOL_INLINE void *arpool_autorelease_return_at(void *object, arpool_site site) {
    return arpool_front_offer(ARPOOL_POOL, arpool_impl_offer, object, site);
}

ARPOOL_CALLBACK arpool_token arpool_push(void) {
    return arpool_push_at(ARPOOL_CALLER);
}

/* Performs every release recorded since the token, and ends the pools opened after it. */
ARPOOL_CALLBACK void arpool_pop(arpool_token token) {
    arpool_pop_inline(token);
}

#define arpool_push() arpool_push_at(ARPOOL_HERE)
#define arpool_pop(...) arpool_pop_inline(__VA_ARGS__)

/* Records one release for the pop, and returns the object. */
ARPOOL_CALLBACK void *arpool_autorelease(void *object) {
    return arpool_autorelease_at(object, ARPOOL_HERE);
}

/* The same as arpool_autorelease on each in turn, and faster for many. */
ARPOOL_CALLBACK void arpool_autorelease_all(void *const *objects, size_t count) {
    arpool_autorelease_all_at(objects, count, ARPOOL_HERE);
}

/* Has the pop call cleanup(pointer), whatever the pointer is, and returns the pointer. */
ARPOOL_CALLBACK void *arpool_defer(void *pointer, void (*cleanup)(void *)) {
    return arpool_defer_at(pointer, cleanup, ARPOOL_HERE);
}

/* Autorelease for a return value: it cancels out against the caller's arpool_retain_returned. */
ARPOOL_CALLBACK void *arpool_autorelease_return(void *object) {
    return arpool_autorelease_return_at(object, ARPOOL_HERE);
}

ARPOOL_CALLBACK void *arpool_retain_returned(void *object) {
    return arpool_front_claim(arpool_impl_claim, object);
}

/* A direct call also tells the debug modes its line. Only the slow path uses that. */
#define arpool_autorelease(...) arpool_autorelease_at(__VA_ARGS__, ARPOOL_HERE)
#define arpool_autorelease_all(...) arpool_autorelease_all_at(__VA_ARGS__, ARPOOL_HERE)
#define arpool_autorelease_return(...) arpool_autorelease_return_at(__VA_ARGS__, ARPOOL_HERE)
#define arpool_defer(...) arpool_defer_at(__VA_ARGS__, ARPOOL_HERE)

ARPOOL_INLINE void arpool_leave_scope(const arpool_token *token) {
    arpool_pop(*token);
}

/* clang 22 calls __COUNTER__ an extension, and __extension__ does not excuse it. */
#ifdef __clang__
#define ARPOOL_ALLOW_COUNTER                                                                       \
    _Pragma("clang diagnostic push") _Pragma("clang diagnostic ignored \"-Wpedantic\"")
#define ARPOOL_END_ALLOW_COUNTER _Pragma("clang diagnostic pop")
#else
#define ARPOOL_ALLOW_COUNTER
#define ARPOOL_END_ALLOW_COUNTER
#endif

/* A pool until the enclosing block is left. */
#define ARPOOL_SCOPE                                                                               \
    ARPOOL_ALLOW_COUNTER const arpool_token ARPOOL_JOIN(arpool_scope_, __COUNTER__)                \
    ARPOOL_END_ALLOW_COUNTER                                                                       \
    __attribute__((cleanup(arpool_leave_scope), unused)) = arpool_push()

/* Ends all of this thread's pools, releases everything pending and frees the storage. */
ARPOOL_CALLBACK void arpool_drain_all(void) {
    arpool_drain_all_with(ARPOOL_POOL);
}

/* An empty stack of pools, for a fiber. See <arpool/stack.h>. */
ARPOOL_CALLBACK arpool_stack *arpool_stack_new(void) {
    return arpool_stack_new_with(ARPOOL_POOL);
}

/* The releases that this thread has pending. Takes time in proportion to them. */
ARPOOL_CALLBACK size_t arpool_pending(void) {
    return arpool_count_pending(ARPOOL_POOL);
}

/* The storage that this thread's pools hold, in use or spare. */
ARPOOL_CALLBACK size_t arpool_bytes_held(void) {
    return ARPOOL_POOL->bytes_held();
}

/* Lists this thread's pools and entries, newest first. */
ARPOOL_CALLBACK void arpool_print(FILE *out) {
    arpool_print_pool(ARPOOL_POOL, out);
}

/* Sets "page-size" or "look-back" before any thread uses a pool. Returns what is wrong, or null. */
ARPOOL_CALLBACK const char *arpool_configure(const char *setting, long value) {
    return ARPOOL_POOL->configure ? ARPOOL_POOL->configure(setting, value) : "it has no settings";
}

/* ARPOOL_DEBUG=missing-pools calls this for each object it leaks: a place for a breakpoint. */
ARPOOL_API void arpool_missing_pool(void *object);
