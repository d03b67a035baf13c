/* The page engine's fast paths. A pool's header defines these, then includes this file:
 *
 *   ARPOOL_PAGED        its thread's state
 *   arpool_page_put     stores a word in a page that has room, and returns the slot
 *   arpool_page_read    the word that a slot stands for
 *   arpool_page_take    removes the newest release or boundary, and returns its word
 *   ARPOOL_TOKEN_MASK   optionally, bits to flip in a boundary's address to make its token
 */
#pragma once

#ifndef ARPOOL_TOKEN_MASK
#define ARPOOL_TOKEN_MASK 0
#endif

/* The runtime's design has neither: it adds objects, one at a time. */
#define arpool_impl_defer NULL
#define arpool_impl_add_all NULL

ARPOOL_INLINE bool arpool_paged_has_room(const arpool_paged *self) {
    return self->hot && (uintptr_t)arpool_page_checked(self->hot)->next < (uintptr_t)self->limit;
}

ARPOOL_INLINE void arpool_paged_add(arpool_paged *self, uintptr_t word) {
    if (ARPOOL_LIKELY(arpool_paged_has_room(self)))
        arpool_page_put(self->hot, word);
    else
        arpool_paged_add_slow(self, word);
}

static inline void arpool_impl_add(void *object) {
    arpool_paged_add(&ARPOOL_PAGED, (uintptr_t)object);
}

static inline void arpool_impl_offer(void *object) {
    arpool_paged_add(&ARPOOL_PAGED, (uintptr_t)object | ARPOOL_PAGED_OFFERED);
}

static inline bool arpool_impl_claim(void *object) {
    arpool_page *page = ARPOOL_PAGED.hot;
    if (!page || arpool_page_is_empty(arpool_page_checked(page)) ||
        arpool_page_read(page->next - 1) != ((uintptr_t)object | ARPOOL_PAGED_OFFERED))
        return false;
    arpool_page_take(page);
    return true;
}

static inline void *arpool_impl_push(void) {
    arpool_paged *self = &ARPOOL_PAGED;
    void *boundary = ARPOOL_LIKELY(arpool_paged_has_room(self))
                         ? arpool_page_put(self->hot, ARPOOL_PAGED_BOUNDARY)
                         : arpool_paged_push_slow(self);
    return (void *)((uintptr_t)boundary ^ ARPOOL_TOKEN_MASK);
}

static inline void arpool_impl_pop(void *token) {
    arpool_paged *self = &ARPOOL_PAGED;
    arpool_paged_place stop = {self->hot, (uintptr_t *)((uintptr_t)token ^ ARPOOL_TOKEN_MASK)};
    if (ARPOOL_UNLIKELY(!self->limit || self->draining ||
                        !arpool_page_holds(stop.page, stop.slot) ||
                        arpool_page_read(stop.slot) != ARPOOL_PAGED_BOUNDARY)) {
        stop = arpool_paged_find(self, stop.slot);
        if (!stop.page)
            return;
    }
    /* Any release may add entries or pages, so each turn starts again from the hot page. */
    while (stop.page->next != stop.slot) {
        arpool_page *page = arpool_page_checked(self->hot);
        if (ARPOOL_UNLIKELY(arpool_page_is_empty(page)))
            page = arpool_paged_step_down(self);
        uintptr_t word = arpool_page_take(page) & ~(uintptr_t)ARPOOL_PAGED_OFFERED;
        if (word != ARPOOL_PAGED_BOUNDARY &&
            ARPOOL_UNLIKELY(arpool_count_drop((arpool_object *)word)))
            arpool_paged_destroy(self, stop.slot, (arpool_object *)word);
    }
    if (ARPOOL_UNLIKELY(stop.page->child || !self->limit))
        arpool_paged_trim(self);
}
