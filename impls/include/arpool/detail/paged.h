/* The page engine: the Objective-C runtime's design.
 *
 * A thread's stack is a doubly linked list of pages. The hot page is the newest in use and the cold
 * page the first. A slot holds an object or the boundary, which is null; a token is its boundary's
 * address. A slot with its lowest bit set is a return value that the caller may still claim.
 *
 * A pool is a policy over this: how a word goes into a slot (put), is read (read) and comes out
 * (take), and where pages come from. The fast paths are in paged_operations.h, and the rest in
 * paged/.
 */
#pragma once

#include <arpool/detail/front.h>

#define ARPOOL_PAGE_MAGIC UINT64_C(0x4c4f4f50a1a1a1a1)
#define ARPOOL_SCRIBBLE UINT64_C(0xa3a3a3a3a3a3a3a3)

enum { ARPOOL_PAGED_BOUNDARY = 0, ARPOOL_PAGED_OFFERED = 1 };

/* The header. The slots follow it. */
typedef struct arpool_page {
    unsigned long long magic[2];
    uintptr_t *next;
    uintptr_t owner; /* the thread, or the stack of a fiber */
    struct arpool_page *parent, *child;
    uint32_t depth, high_water;
} arpool_page;

typedef struct {
    arpool_page *hot;
    uintptr_t *limit; /* the hot page's end; null with no page, or under a debug mode */
    /* A drain sets this just above its boundary's position, and pops lower it to theirs. */
    uint64_t lowest_pop;
    struct arpool_page_policy *policy;
    uint32_t placeholder; /* stands for the boundary of a first pool that has no page yet */
    uint32_t sealed;      /* pages at the cold end that the policy has made read-only */
    size_t slots_beneath; /* in use, in the pages under the hot one */
    arpool_page *cold;
} arpool_paged;

typedef ARPOOL_TLS_SPACE arpool_paged arpool_paged_local;

ARPOOL_API ARPOOL_NORETURN void arpool_page_damaged(const void *place, const char *what);
ARPOOL_API ARPOOL_NORETURN void arpool_pointer_too_wide(uintptr_t word);
ARPOOL_API void arpool_paged_add_slow(arpool_paged *self, uintptr_t word);
ARPOOL_API void *arpool_paged_push_slow(arpool_paged *self, arpool_site site);
ARPOOL_API arpool_page *arpool_paged_step_down(arpool_paged *self);
ARPOOL_API void arpool_paged_trim(arpool_paged *self);

typedef struct {
    arpool_page *page; /* null for the placeholder's pool, which is then popped already */
    uintptr_t *slot;
} arpool_paged_place;

/* Destroys the object, then drains the rest down to `stop`, which is at that position. */
ARPOOL_API void arpool_paged_destroy(arpool_paged *self, uintptr_t *stop, uint64_t position,
                                     arpool_object *object);

/* Begins a pop the long way: finds the token's boundary, or stops the program. */
ARPOOL_API arpool_paged_place arpool_paged_find(arpool_paged *self, void *token);

/* Policies that keep something in a slot's top 16 bits leave the word these. */
#define ARPOOL_PAGED_NARROW ((UINT64_C(1) << 48) - 1)

ARPOOL_INLINE uintptr_t arpool_paged_narrow(uintptr_t word) {
    if (ARPOOL_UNLIKELY(word > ARPOOL_PAGED_NARROW))
        arpool_pointer_too_wide(word);
    return word;
}

ARPOOL_INLINE uintptr_t *arpool_page_slots(const arpool_page *page) {
    return (uintptr_t *)(uintptr_t)(page + 1);
}

ARPOOL_INLINE arpool_page *arpool_page_checked(arpool_page *page) {
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a pop that found a page has a hot one */
    if (ARPOOL_UNLIKELY(page->magic[0] != ARPOOL_PAGE_MAGIC))
        arpool_page_damaged(page, "a page's magic");
    return page;
}

ARPOOL_INLINE size_t arpool_page_slots_used(const arpool_page *page) {
    return (size_t)(page->next - arpool_page_slots(page));
}

ARPOOL_INLINE bool arpool_page_is_empty(const arpool_page *page) {
    return page->next == arpool_page_slots(page);
}

/* Orders the slots of a stack, and stays good when the page is freed. */
ARPOOL_INLINE uint64_t arpool_paged_position(const arpool_page *page, const uintptr_t *slot) {
    return (uint64_t)page->depth << 32 | (uint64_t)(slot - arpool_page_slots(page));
}

/* Whether the address is that of a slot in use. Reads only the header. */
ARPOOL_INLINE bool arpool_page_holds(const arpool_page *page, const void *slot) {
    uintptr_t first = (uintptr_t)arpool_page_slots(page), offset = (uintptr_t)slot - first;
    return offset < (uintptr_t)page->next - first && offset % sizeof(uintptr_t) == 0;
}

ARPOOL_INLINE uintptr_t *arpool_page_append(arpool_page *page, uintptr_t contents) {
    uintptr_t *slot = page->next++;
    *slot = contents;
    return slot;
}

ARPOOL_INLINE uintptr_t arpool_page_remove(arpool_page *page) {
    uintptr_t *slot = --page->next, contents = *slot;
    *slot = ARPOOL_SCRIBBLE;
    return contents;
}
