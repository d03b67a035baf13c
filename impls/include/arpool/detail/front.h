/* What happens in front of every pool, built in or plugged in. Each function takes the pool's fast
 * path as an argument of its own, so that a constant one is inlined. */
#pragma once

#include <arpool/plugin.h>

#include <stdio.h>

/* Who autoreleased or pushed: a function and "file:line", or else a code address and null. */
typedef struct {
    const void *function;
    const char *line;
} arpool_site;

ARPOOL_INLINE arpool_site arpool_site_make(const void *function, const char *line) {
    arpool_site site = {function, line};
    return site;
}

#define ARPOOL_HERE arpool_site_make(__builtin_FUNCTION(), __FILE__ ":" ARPOOL_TEXT(__LINE__))
#define ARPOOL_CALLER arpool_site_make(__builtin_return_address(0), NULL)
#define ARPOOL_NO_SITE arpool_site_make(NULL, NULL) /* the slow path notes its own caller */

ARPOOL_API void arpool_autorelease_checked(void *object, const arpool_plugin *pool, arpool_site);
ARPOOL_API void arpool_offer_checked(void *object, const arpool_plugin *pool, arpool_site);
ARPOOL_API void arpool_defer_boxed(void *pointer, void (*cleanup)(void *), const arpool_plugin *,
                                   arpool_site);
ARPOOL_API bool arpool_all_pass_gate(void *const *objects, size_t count);
ARPOOL_API ARPOOL_COLD void arpool_settle_in_pool(const arpool_plugin *pool);
ARPOOL_API void arpool_drain_all_with(const arpool_plugin *pool);
ARPOOL_API void arpool_print_pool(const arpool_plugin *pool, FILE *out);
ARPOOL_API size_t arpool_count_pending(const arpool_plugin *pool);

/* arpool_print on standard error, as a real function: for `call (void)arpool_dump()` in gdb. */
ARPOOL_API void arpool_dump(void);

ARPOOL_INLINE bool arpool_passes_gate(const void *object) {
    return arpool_rank((uintptr_t)object) > ARPOOL_THREAD->gate;
}

ARPOOL_INLINE void *arpool_front_autorelease(const arpool_plugin *pool, void (*add)(void *),
                                             void *object, arpool_site site) {
    if (ARPOOL_LIKELY(arpool_passes_gate(object)))
        add(object);
    else
        arpool_autorelease_checked(object, pool, site);
    return object;
}

ARPOOL_INLINE void arpool_front_autorelease_all(const arpool_plugin *pool, void (*add)(void *),
                                                void (*add_all)(void *const *, size_t),
                                                void *const *objects, size_t count,
                                                arpool_site site) {
    enum { WORTH_THE_CALLS = 16 };
    if (add_all && count >= WORTH_THE_CALLS && arpool_all_pass_gate(objects, count))
        add_all(objects, count);
    else
        for (size_t i = 0; i < count; i++)
            arpool_front_autorelease(pool, add, objects[i], site);
}

ARPOOL_INLINE void *arpool_front_offer(const arpool_plugin *pool, void (*offer)(void *),
                                       void *object, arpool_site site) {
    if (ARPOOL_LIKELY(offer && arpool_passes_gate(object)))
        offer(object);
    else
        arpool_offer_checked(object, pool, site);
    return object;
}

ARPOOL_INLINE void *arpool_front_claim(bool (*claim)(void *), void *object) {
    if (ARPOOL_LIKELY(claim && arpool_is_object(object) && claim(object)))
        return object;
    return arpool_retain(object);
}

ARPOOL_INLINE void *arpool_front_defer(const arpool_plugin *pool,
                                       void (*defer)(void *, void (*)(void *)), void *pointer,
                                       void (*cleanup)(void *), arpool_site site) {
    if (ARPOOL_LIKELY(defer && ARPOOL_THREAD->gate == ARPOOL_GATE_OPEN))
        defer(pointer, cleanup);
    else
        arpool_defer_boxed(pointer, cleanup, pool, site);
    return pointer;
}

ARPOOL_INLINE void arpool_front_settle(const arpool_plugin *pool) {
    if (ARPOOL_UNLIKELY(arpool_has_remote_releases()))
        arpool_settle_in_pool(pool);
}

ARPOOL_INLINE void arpool_front_pop(const arpool_plugin *pool, void (*pop)(void *), void *token) {
    pop(token);
    arpool_front_settle(pool);
}
