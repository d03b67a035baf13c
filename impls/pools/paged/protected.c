#include <arpool/pools/protected.h>

#include "pools/paged/table.h"

#include <sys/mman.h>

/* Mapped, not allocated: neighbouring read-only pages then merge into one mapping, where pages
 * scattered through the heap would use up the process's mappings. */
static void *map_page(size_t size) {
    return memory_map(size, size);
}

static void unmap_page(arpool_page *page, size_t size) {
    munmap(page, size);
}

static page_policy policy = {PAGED_POLICY_FIELDS, .allocate = map_page, .release = unmap_page,
                             .set_writable = arpool_protected_set_writable};

ARPOOL_THREAD_LOCAL arpool_paged arpool_protected_thread = {.policy = &policy};

void arpool_protected_set_writable(arpool_page *page, bool writable) {
    memory_protect(page_verified(page), page_size_at(&policy, 0), writable);
}

static const char *configure(const char *setting, long value) {
    return paged_configure(&policy, setting, value, (size_t)getpagesize());
}

const arpool_plugin arpool_protected_pool = {
    PAGED_POOL_FIELDS,
    .name = "protected",
    .promises = PAGED_PROMISES | ARPOOL_PROMISE_NEWEST_FIRST,
    .summary = "baseline, with pages that are read-only between the pool's own writes",
    .typical_ns = 10000,
    .configure = configure,
};
