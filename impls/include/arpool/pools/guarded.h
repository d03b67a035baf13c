/* guarded: protection cheap enough to leave on.
 *
 * The hardware guards what the pool is not about to write: a token is an address that cannot be
 * mapped, a read-only page lies in front of each page, and pages well under the hot one are sealed
 * (pools/paged/guarded.c). Arithmetic guards the rest: a slot carries a 16-bit checksum of its word
 * and place, tested before the release, and a free slot must still hold its scribble when it is
 * used.
 */
#pragma once

#include <arpool/detail/paged.h>

ARPOOL_DECLARE_TLS(arpool_paged, arpool_guarded_thread);
ARPOOL_API const arpool_plugin arpool_guarded_pool;
#define ARPOOL_POOL_THREAD arpool_guarded_thread
#define ARPOOL_POOL (&arpool_guarded_pool)

/* Not canonical on x86-64, and a kernel address on AArch64. */
#define ARPOOL_TOKEN_MASK (UINT64_C(3) << 55 | UINT64_C(1) << 62)

#define ARPOOL_STEPS_DOWN_INLINE false

ARPOOL_INLINE uintptr_t arpool_guarded_encode(const uintptr_t *slot, uintptr_t word) {
    return word | ((word ^ (uintptr_t)slot) * UINT64_C(0x9e3779b97f4a7c15) & ~ARPOOL_PAGED_NARROW);
}

static inline uintptr_t *arpool_page_put(arpool_page *page, uintptr_t word) {
    if (ARPOOL_UNLIKELY(*page->next != ARPOOL_SCRIBBLE))
        arpool_page_damaged(page->next, "a free slot");
    return arpool_page_append(page, arpool_guarded_encode(page->next, arpool_paged_narrow(word)));
}

static inline uintptr_t arpool_page_read(const uintptr_t *slot) {
    uintptr_t word = *slot & ARPOOL_PAGED_NARROW;
    if (ARPOOL_UNLIKELY(*slot != arpool_guarded_encode(slot, word)))
        arpool_page_damaged(slot, "an entry");
    return word;
}

static inline uintptr_t arpool_page_take(arpool_page *page) {
    uintptr_t word = arpool_page_read(page->next - 1);
    arpool_page_remove(page);
    return word;
}

#include <arpool/detail/paged_operations.h>
