/* The page engine's fast paths. A pool's header defines these, then includes this file:
 *
 *   ARPOOL_POOL_THREAD  its thread's state
 *   arpool_page_put     stores a word in a page that has room, and returns the slot
 *   arpool_page_read    the word that a slot stands for
 *   arpool_page_take    removes the newest slot, and returns its word
 *
 * It may also define the macros that have defaults here.
 */
#pragma once

#ifndef ARPOOL_TOKEN_MASK /* bits to flip in a boundary's address to make its token */
#define ARPOOL_TOKEN_MASK 0
#endif
#ifndef ARPOOL_SLOT_RELEASES /* how many a slot stands for */
#define ARPOOL_SLOT_RELEASES(slot) ((void)(slot), (size_t)1)
#endif
#ifndef ARPOOL_COALESCES /* so a return value that nobody claimed must be put again */
#define ARPOOL_COALESCES false
#endif
#ifndef ARPOOL_STEPS_DOWN_INLINE /* false if the policy must know when a page turns hot */
#define ARPOOL_STEPS_DOWN_INLINE true
#endif

#define ARPOOL_PAGED_ADDRESS ARPOOL_TLS_ADDRESS(ARPOOL_POOL_THREAD)

/* The runtime's design has none of these: it adds its own objects, one at a time. */
#define arpool_impl_defer NULL
#define arpool_impl_add_all NULL
#define arpool_impl_try_pop_foreign(token, release) ((void)(release), false)

ARPOOL_INLINE void arpool_impl_add_foreign(void *object, void (*release)(void *),
                                           arpool_site site) {
    if (arpool_is_object(object))
        arpool_defer_boxed(object, release, ARPOOL_POOL, site);
}

/* On an empty page this reads the header, which only costs a slow path. */
ARPOOL_INLINE bool arpool_page_may_need_coalescing(const arpool_page *page) {
    return ARPOOL_COALESCES && ARPOOL_UNLIKELY(page->next[-1] & ARPOOL_PAGED_OFFERED);
}

/* Before anything but a claim changes the stack. */
static inline void arpool_page_coalesce_unclaimed(arpool_page *page) {
    if (arpool_page_may_need_coalescing(page) && !arpool_page_is_empty(page))
        arpool_page_put(page, arpool_page_take(page) - ARPOOL_PAGED_OFFERED);
}

ARPOOL_INLINE bool arpool_paged_has_room(const arpool_paged_local *self) {
    return self->hot && (uintptr_t)arpool_page_checked(self->hot)->next < (uintptr_t)self->limit &&
           !arpool_page_may_need_coalescing(self->hot);
}

ARPOOL_INLINE void arpool_paged_add(uintptr_t word) {
    arpool_paged_local *self = ARPOOL_TLS(ARPOOL_POOL_THREAD);
    if (ARPOOL_LIKELY(arpool_paged_has_room(self)))
        arpool_page_put(self->hot, word);
    else
        arpool_paged_add_slow(ARPOOL_PAGED_ADDRESS, word);
}

static inline void arpool_impl_add(void *object) {
    arpool_paged_add((uintptr_t)object);
}

static inline void arpool_impl_offer(void *object) {
    arpool_paged_add((uintptr_t)object | ARPOOL_PAGED_OFFERED);
}

static inline bool arpool_impl_claim(void *object) {
    arpool_page *page = ARPOOL_TLS(ARPOOL_POOL_THREAD)->hot;
    if (!page || arpool_page_is_empty(arpool_page_checked(page)) ||
        arpool_page_read(page->next - 1) != ((uintptr_t)object | ARPOOL_PAGED_OFFERED))
        return false;
    arpool_page_take(page);
    return true;
}

ARPOOL_INLINE void *arpool_impl_push_at(arpool_site site) {
    arpool_paged_local *self = ARPOOL_TLS(ARPOOL_POOL_THREAD);
    void *boundary = ARPOOL_LIKELY(arpool_paged_has_room(self))
                         ? arpool_page_put(self->hot, ARPOOL_PAGED_BOUNDARY)
                         : arpool_paged_push_slow(ARPOOL_PAGED_ADDRESS, site);
    return (void *)((uintptr_t)boundary ^ ARPOOL_TOKEN_MASK);
}

static inline void *arpool_impl_push(void) {
    return arpool_impl_push_at(ARPOOL_NO_SITE);
}

/* Without a debug mode, the page under the hot one is full. */
ARPOOL_INLINE arpool_page *arpool_paged_leave_empty_page(arpool_paged_local *self) {
    arpool_page *parent = self->hot->parent;
    if (ARPOOL_UNLIKELY(!parent || !self->limit) || !ARPOOL_STEPS_DOWN_INLINE)
        return arpool_paged_step_down(ARPOOL_PAGED_ADDRESS);
    self->hot = arpool_page_checked(parent);
    self->limit = parent->next;
    self->slots_beneath -= arpool_page_slots_used(parent);
    return parent;
}

/* Drains down to `stop`, and returns null; or returns the first object that must be destroyed. */
ARPOOL_INLINE arpool_object *arpool_paged_sweep(arpool_paged_local *self, const uintptr_t *stop) {
    arpool_page *page = arpool_page_checked(self->hot);
    arpool_page_coalesce_unclaimed(page);
    while (page->next != stop) {
        if (ARPOOL_UNLIKELY(arpool_page_is_empty(page))) {
            page = arpool_paged_leave_empty_page(self);
            continue;
        }
        size_t releases = ARPOOL_SLOT_RELEASES(page->next - 1);
        uintptr_t word = arpool_page_take(page) & ~(uintptr_t)ARPOOL_PAGED_OFFERED;
        for (; word != ARPOOL_PAGED_BOUNDARY && releases; releases--)
            if (ARPOOL_UNLIKELY(arpool_count_drop((arpool_object *)word)))
                return (arpool_object *)word;
    }
    return NULL;
}

static inline void arpool_impl_pop(void *token) {
    arpool_paged_local *self = ARPOOL_TLS(ARPOOL_POOL_THREAD);
    /* Rounding the token down would give its page, but for a bad token a freed one. */
    arpool_paged_place stop = {self->hot, (uintptr_t *)((uintptr_t)token ^ ARPOOL_TOKEN_MASK)};
    while (stop.page && ARPOOL_UNLIKELY(!arpool_page_holds(stop.page, stop.slot)))
        stop.page = arpool_page_checked(stop.page)->parent;
    if (ARPOOL_UNLIKELY(!stop.page || !self->limit ||
                        arpool_page_read(stop.slot) != ARPOOL_PAGED_BOUNDARY)) {
        stop = arpool_paged_find(ARPOOL_PAGED_ADDRESS, stop.slot);
        if (!stop.page)
            return;
    }
    if (ARPOOL_UNLIKELY(self->lowest_pop) &&
        arpool_paged_position(stop.page, stop.slot) < self->lowest_pop)
        self->lowest_pop = arpool_paged_position(stop.page, stop.slot);
    arpool_object *dead = arpool_paged_sweep(self, stop.slot);
    if (ARPOOL_UNLIKELY(dead)) {
        arpool_paged_destroy(ARPOOL_PAGED_ADDRESS, stop.slot,
                             arpool_paged_position(stop.page, stop.slot), dead);
        self = ARPOOL_TLS_AGAIN(ARPOOL_POOL_THREAD, self);
    }
    if (ARPOOL_UNLIKELY(stop.page->child || !self->limit))
        arpool_paged_trim(ARPOOL_PAGED_ADDRESS);
}
