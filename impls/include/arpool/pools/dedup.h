/* dedup: what Apple's 64-bit runtime ships today. A slot is a 48-bit pointer and a 16-bit count of
 * further releases. Autoreleasing an object that is in one of the newest slots moves that slot to
 * the top and counts it. As in Apple's, the search never looks at a page's first slot. */
#pragma once

#include <arpool/detail/paged.h>

ARPOOL_API ARPOOL_THREAD_LOCAL arpool_paged arpool_dedup_thread;
ARPOOL_API const arpool_plugin arpool_dedup_pool;
#define ARPOOL_PAGED arpool_dedup_thread
#define ARPOOL_POOL (&arpool_dedup_pool)

ARPOOL_API unsigned arpool_dedup_look_back;

#define ARPOOL_DEDUP_ONE_MORE (ARPOOL_PAGED_NARROW + 1)

static inline uintptr_t arpool_page_read(const uintptr_t *slot) {
    return *slot & ARPOOL_PAGED_NARROW;
}

ARPOOL_INLINE bool arpool_dedup_coalesce(arpool_page *page, uintptr_t object) {
    uintptr_t *top = page->next - 1;
    uintptr_t *end = top - arpool_dedup_look_back, *first = arpool_page_slots(page);
    end = end > first ? end : first;
    for (uintptr_t *slot = top; slot > end && *slot != ARPOOL_PAGED_BOUNDARY; slot--) {
        uintptr_t counted;
        if (ARPOOL_LIKELY(arpool_page_read(slot) != object) ||
            __builtin_add_overflow(*slot, ARPOOL_DEDUP_ONE_MORE, &counted))
            continue;
        /* Swapping, because compilers turn a plain shift of three words into a call. */
        for (uintptr_t *above = top; above >= slot; above--) {
            uintptr_t displaced = *above;
            *above = counted;
            counted = displaced;
        }
        return true;
    }
    return false;
}

static inline uintptr_t *arpool_page_put(arpool_page *page, uintptr_t word) {
    if (arpool_is_object((void *)word) && arpool_dedup_coalesce(page, word))
        return page->next - 1;
    return arpool_page_append(page, arpool_paged_narrow(word));
}

static inline uintptr_t arpool_page_take(arpool_page *page) {
    return arpool_page_remove(page) & ARPOOL_PAGED_NARROW;
}

/* A return value that was not claimed at once becomes an entry like any other. */
ARPOOL_INLINE void arpool_dedup_coalesce_unclaimed(arpool_page *page) {
    if (page && ARPOOL_UNLIKELY(arpool_page_checked(page)->next[-1] & ARPOOL_PAGED_OFFERED) &&
        !arpool_page_is_empty(page))
        arpool_page_put(page, arpool_page_take(page) - ARPOOL_PAGED_OFFERED);
}

#define ARPOOL_BEFORE_CHANGE(self) arpool_dedup_coalesce_unclaimed((self)->hot)
#define ARPOOL_SLOT_RELEASES(slot) (1 + *(slot) / ARPOOL_DEDUP_ONE_MORE)

#include <arpool/detail/paged_operations.h>
