/* guarded's pages. Each is a block whose first system page is read-only, so an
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

#include <sys/mman.h>

enum { FIRST_BLOCK_SYSTEM_PAGES = 8, PAGES_PER_DOUBLING = 4, MAX_DOUBLINGS = 13 };

static size_t size_at(uint32_t depth);
static void *allocate(size_t size);
static void release(arpool_page *page, size_t size);
static void turned_hot(arpool_page *hot);

static page_policy policy = {PAGED_POLICY_FIELDS, .size_at = size_at, .allocate = allocate,
                             .release = release, .turned_hot = turned_hot};

ARPOOL_THREAD_LOCAL arpool_paged arpool_guarded_thread = {.policy = &policy};

AT_LOAD static void size_the_guard(void) {
    policy.guard_size = (size_t)getpagesize();
}

static size_t size_at(uint32_t depth) {
    uint32_t doublings = debug_modes & DEBUG_PAGE_PER_POOL ? 0 : depth / PAGES_PER_DOUBLING;
    if (doublings > MAX_DOUBLINGS)
        doublings = MAX_DOUBLINGS;
    return (FIRST_BLOCK_SYSTEM_PAGES * policy.guard_size << doublings) - policy.guard_size;
}

/* The blocks beneath such a one add up to about MAPPED_FROM. */
static bool is_mapped(size_t size) {
    return size > MAPPED_FROM / PAGES_PER_DOUBLING / 2;
}

static void *allocate(size_t size) {
    size_t guard = policy.guard_size;
    char *block = (is_mapped(size) ? memory_map : memory_aligned)(guard, guard + size);
    if (!block)
        return NULL;
    memory_protect(block, guard, false);
    return memset(block + guard, (unsigned char)ARPOOL_SCRIBBLE, size);
}

static void release(arpool_page *page, size_t size) {
    char *block = (char *)page - policy.guard_size;
    if (is_mapped(size)) {
        munmap(block, policy.guard_size + size);
        return;
    }
    memory_protect(block, policy.guard_size, true);
    free(block);
}

static void turned_hot(arpool_page *hot) {
    uint32_t *sealed = &arpool_guarded_thread.sealed;
    if (hot->depth < *sealed) {
        memory_protect(hot, size_at(hot->depth), true);
        *sealed = hot->depth;
    } else if (hot->depth == *sealed + 2) {
        memory_protect(page_verified(hot->parent)->parent, size_at(*sealed), false);
        ++*sealed;
    }
}

const arpool_plugin arpool_guarded_pool = {
    PAGED_POOL_FIELDS,
    .name = "guarded",
    .promises = PAGED_PROMISES | ARPOOL_PROMISE_NEWEST_FIRST,
    .summary = "baseline, with guard pages, sealed cold pages and checksummed slots",
};
