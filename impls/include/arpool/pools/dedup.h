/* dedup: what Apple's 64-bit runtime ships today. A slot is a 48-bit pointer and a 16-bit count of
 * further releases. Autoreleasing an object that is in one of the newest slots moves that slot to
 * the top and counts it. As in Apple's, the search never looks at a page's first slot. */
#pragma once

#include <arpool/detail/paged.h>

ARPOOL_DECLARE_TLS(arpool_paged, arpool_dedup_thread);
ARPOOL_API const arpool_plugin arpool_dedup_pool;
#define ARPOOL_POOL_THREAD arpool_dedup_thread
#define ARPOOL_POOL (&arpool_dedup_pool)

ARPOOL_API unsigned arpool_dedup_look_back;

#define ARPOOL_DEDUP_ONE_MORE (ARPOOL_PAGED_NARROW + 1)

static inline uintptr_t arpool_page_read(const uintptr_t *slot) {
    return *slot & ARPOOL_PAGED_NARROW;
}

/* Settles the usual miss without a loop. Under a page's first slots it reads the header. */
ARPOOL_INLINE bool arpool_dedup_may_match(const uintptr_t *next, uintptr_t object) {
    return arpool_page_read(next - 1) == object || arpool_page_read(next - 2) == object ||
           arpool_page_read(next - 3) == object || arpool_page_read(next - 4) == object ||
           arpool_dedup_look_back > 4;
}

ARPOOL_INLINE bool arpool_dedup_coalesce(arpool_page *page, uintptr_t object) {
    uintptr_t *top = page->next - 1, *first = arpool_page_slots(page);
    if (arpool_page_read(top) == object && *top < -ARPOOL_DEDUP_ONE_MORE && top > first &&
        arpool_dedup_look_back) {
        *top += ARPOOL_DEDUP_ONE_MORE;
        return true;
    }
    if (!arpool_dedup_may_match(page->next, object))
        return false;
    uintptr_t *end = top - arpool_dedup_look_back;
    end = end > first ? end : first;
    for (uintptr_t *slot = top; slot > end && *slot != ARPOOL_PAGED_BOUNDARY; slot--) {
        uintptr_t counted;
        if (arpool_page_read(slot) != object ||
            __builtin_add_overflow(*slot, ARPOOL_DEDUP_ONE_MORE, &counted))
            continue;
        /* Volatile, because compilers turn a plain shift of three words into a call. */
        for (volatile uintptr_t *lower = slot; ARPOOL_UNLIKELY(lower != top); lower++)
            lower[0] = lower[1];
        *top = counted;
        return true;
    }
    return false;
}

static inline uintptr_t *arpool_page_put(arpool_page *page, uintptr_t word) {
    if (word && !(word & ARPOOL_PAGED_OFFERED) && arpool_dedup_coalesce(page, word))
        return page->next - 1;
    return arpool_page_append(page, arpool_paged_narrow(word));
}

static inline uintptr_t arpool_page_take(arpool_page *page) {
    return arpool_page_remove(page) & ARPOOL_PAGED_NARROW;
}

#define ARPOOL_COALESCES true
#define ARPOOL_SLOT_RELEASES(slot) (1 + *(slot) / ARPOOL_DEDUP_ONE_MORE)

#include <arpool/detail/paged_operations.h>
