/* The pool, as a workload sees it. The build says which one:
 *
 *   ARPOOL_IMPL         one of arpool's, inline
 *   BINDING_PLUGIN      the path of a plug-in's source, inline
 *   neither             whatever is in called_pool, through function pointers
 */
#pragma once

#if defined(BINDING_PLUGIN)
#include BINDING_PLUGIN /* first, as if compiled alone */
#endif

#include "workloads/workload.h"

#if defined(ARPOOL_IMPL)
#include <arpool/arpool.h>
#define BENCH_POOL ARPOOL_POOL
#define BENCH_FUNCTION(inline_name, field) arpool_impl_##inline_name
#else
#if defined(BINDING_PLUGIN)
#define BENCH_POOL (&arpool_plugin_entry) /* constant, so the compiler sees through it */
#else
#define BENCH_POOL ((const arpool_plugin *)&called_pool)
#endif
#define BENCH_FUNCTION(inline_name, field) BENCH_POOL->field
#endif

/* Makes the compiler carry out what came before, and forget what it knew of memory. */
ARPOOL_INLINE void bench_barrier(void) {
    __asm__ volatile("" : : : "memory");
}

/* Hides a value's origin and makes it used. */
ARPOOL_INLINE void *bench_opaque(void *value) {
    __asm__ volatile("" : "+r"(value));
    return value;
}

/* The barriers keep a push and its pop from being folded into nothing. */
ARPOOL_INLINE void *bench_push(void) {
    void *token = BENCH_FUNCTION(push, push)();
    bench_barrier();
    return bench_opaque(token);
}

ARPOOL_INLINE void bench_pop(void *token) {
    bench_barrier();
    arpool_front_pop(BENCH_POOL, BENCH_FUNCTION(pop, pop), token);
    bench_barrier();
}

ARPOOL_INLINE void *bench_autorelease(void *object) {
    return arpool_front_autorelease(BENCH_POOL, BENCH_FUNCTION(add, autorelease), object,
                                    ARPOOL_HERE);
}

ARPOOL_INLINE void bench_autorelease_all(void *const *objects, size_t count) {
    arpool_front_autorelease_all(BENCH_POOL, BENCH_FUNCTION(add, autorelease),
                                 BENCH_FUNCTION(add_all, autorelease_all), objects, count,
                                 ARPOOL_HERE);
}

ARPOOL_INLINE void *bench_defer(void *pointer, void (*cleanup)(void *)) {
    return arpool_front_defer(BENCH_POOL, BENCH_FUNCTION(defer, defer), pointer, cleanup,
                              ARPOOL_HERE);
}

ARPOOL_INLINE void *bench_autorelease_return(void *object) {
    return arpool_front_offer(BENCH_POOL, BENCH_FUNCTION(offer, offer), object, ARPOOL_HERE);
}

ARPOOL_INLINE void *bench_retain_returned(void *object) {
    return arpool_front_claim(BENCH_FUNCTION(claim, claim), object);
}

/* One pool of `count` objects. */
ARPOOL_INLINE void bench_cycle(void *const *objects, size_t count) {
    void *pool = bench_push();
    for (size_t i = 0; i < count; i++)
        bench_autorelease(objects[i]);
    bench_pop(pool);
}

/* A thread that a workload starts itself calls these around its use of the pool. */
ARPOOL_INLINE void bench_thread_start(void) {
    if (BENCH_POOL->thread_start)
        BENCH_POOL->thread_start();
}

ARPOOL_INLINE void bench_thread_end(void) {
    if (BENCH_POOL->thread_end)
        BENCH_POOL->thread_end();
}
