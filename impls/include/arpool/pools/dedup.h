/* dedup: a slot is a 48-bit pointer and a 16-bit count of further releases. Autoreleasing an
 * object that is in one of the newest slots moves that slot to the top and counts it. */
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
    size_t used = (size_t)(page->next - arpool_page_slots(page));
    size_t reach = used < arpool_dedup_look_back ? used : arpool_dedup_look_back;
    for (uintptr_t *slot = top; slot > top - reach && *slot != ARPOOL_PAGED_BOUNDARY; slot--) {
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
    uintptr_t *top = page->next - 1;
    if (*top < ARPOOL_DEDUP_ONE_MORE)
        return arpool_page_remove(page);
    *top -= ARPOOL_DEDUP_ONE_MORE;
    return arpool_page_read(top);
}

#include <arpool/detail/paged_operations.h>
