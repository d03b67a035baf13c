/* guarded's pages. Each is a block from the heap whose first system page is read-only, so an
 * overflow from the neighbour below faults there.
 *
 * A page is sealed once it is two beneath the hot page, and opened when it turns hot again. The
 * page in between stays writable, so that pools across one edge make no system call.
 *
 * Blocks double in size every few pages. System calls and mappings then grow with the logarithm of
 * the pool's size, and cannot run out before memory does. All of it is private memory, so a child
 * of fork has its own copy.
 */
#include <arpool/pools/guarded.h>

#include "pools/paged/table.h"

enum { FIRST_BLOCK_SYSTEM_PAGES = 8, PAGES_PER_DOUBLING = 4, MAX_DOUBLINGS = 13 };

static size_t size_at(uint32_t depth);
static void *allocate(size_t size);
static void release(arpool_page *page, size_t size);
static void turned_hot(arpool_page *hot);

static page_policy policy = {PAGED_POLICY_FIELDS, .size_at = size_at, .allocate = allocate,
                             .release = release, .turned_hot = turned_hot};

ARPOOL_THREAD_LOCAL arpool_paged arpool_guarded_thread = {.policy = &policy};

/* The pages beneath this depth are sealed. */
static ARPOOL_THREAD_LOCAL uint32_t first_writable;

__attribute__((constructor)) static void size_the_guard(void) {
    policy.guard_size = (size_t)getpagesize();
}

static size_t size_at(uint32_t depth) {
    uint32_t doublings = debug_modes & DEBUG_PAGE_PER_POOL ? 0 : depth / PAGES_PER_DOUBLING;
    if (doublings > MAX_DOUBLINGS)
        doublings = MAX_DOUBLINGS;
    return (FIRST_BLOCK_SYSTEM_PAGES * policy.guard_size << doublings) - policy.guard_size;
}

static void *allocate(size_t size) {
    size_t guard = policy.guard_size;
    char *block = memory_aligned(guard, guard + size);
    if (!block)
        return NULL;
    memory_protect(block, guard, false);
    return memset(block + guard, (unsigned char)ARPOOL_SCRIBBLE, size);
}

static void release(arpool_page *page, size_t size) {
    (void)size;
    char *block = (char *)page - policy.guard_size;
    memory_protect(block, policy.guard_size, true);
    free(block);
}

static void turned_hot(arpool_page *hot) {
    if (hot->depth < first_writable) {
        memory_protect(hot, size_at(hot->depth), true);
        first_writable = hot->depth;
    } else if (hot->depth == first_writable + 2) {
        memory_protect(page_verified(hot->parent)->parent, size_at(first_writable), false);
        first_writable++;
    }
}

const arpool_plugin arpool_guarded_pool = {
    PAGED_POOL_FIELDS,
    .name = "guarded",
    .promises = PAGED_PROMISES | ARPOOL_PROMISE_NEWEST_FIRST,
    .summary = "baseline, with guard pages, sealed cold pages and checksummed slots",
};
