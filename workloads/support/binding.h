/* The pool, as a workload sees it. The build says which one:
 *
 *   ARPOOL_IMPL         one of arpool's, inline
 *   BINDING_PLUGIN      the path of a plug-in's source, inline
 *   neither             the task's, through function pointers
 */
#pragma once

#if defined(BINDING_PLUGIN)
#include BINDING_PLUGIN /* first, as if compiled alone */
#endif

#include "workloads/workload.h"

#if defined(BINDING_PLUGIN)
#define BENCH_INLINE_POOL (&arpool_plugin_entry) /* constant, so the compiler sees through it */
#define BENCH_FUNCTION(task, inline_name, field) arpool_plugin_entry.field
#elif defined(ARPOOL_IMPL)
#include <arpool/arpool.h>
#define BENCH_INLINE_POOL ARPOOL_POOL
#define BENCH_FUNCTION(task, inline_name, field) arpool_impl_##inline_name
#else
#define BENCH_INLINE_POOL NULL
#define BENCH_FUNCTION(task, inline_name, field) (task)->pool.field
#endif

ARPOOL_INLINE const arpool_plugin *bench_pool(const workload_task *task) {
    const arpool_plugin *inlined = BENCH_INLINE_POOL;
    return inlined ? inlined : &task->pool;
}

/* A new object, which a pool with `allocate` allocates itself. arpool's own never do. */
ARPOOL_INLINE void *bench_new_sized(const workload_task *task __attribute__((unused)),
                                    const arpool_class *cls, size_t size,
                                    arpool_counting counting) {
#ifdef ARPOOL_IMPL
    return arpool_new_sized_counted(cls, size, counting);
#else
    return arpool_new_in_pool(bench_pool(task), cls, size, counting);
#endif
}

ARPOOL_INLINE void *bench_new(const workload_task *task, const arpool_class *cls) {
    return bench_new_sized(task, cls, cls->size, task->counting);
}

/* Makes the compiler carry out what came before, and forget what it knew of memory. */
ARPOOL_INLINE void bench_barrier(void) {
    __asm__ volatile("" : : : "memory");
}

/* The barriers keep a push and its pop from being folded into nothing. */
ARPOOL_INLINE void *bench_push(const workload_task *task __attribute__((unused))) {
    void *token = BENCH_FUNCTION(task, push, push)();
    __asm__ volatile("" : "+r"(token) : : "memory");
    return token;
}

ARPOOL_INLINE void bench_pop(const workload_task *task, void *token) {
    bench_barrier();
    arpool_front_pop(bench_pool(task), BENCH_FUNCTION(task, pop, pop), token);
    bench_barrier();
}

ARPOOL_INLINE void *bench_autorelease(const workload_task *task, void *object) {
#ifdef ARPOOL_POOL_THREAD
    ARPOOL_TLS_PREPARE(ARPOOL_POOL_THREAD); /* as arpool_autorelease does */
#endif
    return arpool_front_autorelease(bench_pool(task), BENCH_FUNCTION(task, add, autorelease),
                                    object, ARPOOL_HERE);
}

ARPOOL_INLINE void bench_autorelease_all(const workload_task *task, void *const *objects,
                                         size_t count) {
    arpool_front_autorelease_all(bench_pool(task), BENCH_FUNCTION(task, add, autorelease),
                                 BENCH_FUNCTION(task, add_all, autorelease_all), objects, count,
                                 ARPOOL_HERE);
}

ARPOOL_INLINE void *bench_defer(const workload_task *task, void *pointer, void (*cleanup)(void *)) {
    return arpool_front_defer(bench_pool(task), BENCH_FUNCTION(task, defer, defer), pointer,
                              cleanup, ARPOOL_HERE);
}

ARPOOL_INLINE void *bench_autorelease_return(const workload_task *task, void *object) {
    return arpool_front_offer(bench_pool(task), BENCH_FUNCTION(task, offer, offer), object,
                              ARPOOL_HERE);
}

ARPOOL_INLINE void *bench_retain_returned(const workload_task *task __attribute__((unused)),
                                          void *object) {
    return arpool_front_claim(BENCH_FUNCTION(task, claim, claim), object);
}

/* One pool of `count` objects. */
ARPOOL_INLINE void bench_cycle(const workload_task *task, void *const *objects, size_t count) {
    void *pool = bench_push(task);
    for (size_t i = 0; i < count; i++)
        bench_autorelease(task, objects[i]);
    bench_pop(task, pool);
}
