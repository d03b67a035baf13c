/* protected: pages are read-only except during the pool's own writes, so a stray write faults at
 * the instruction that made it. That costs two system calls a write. */
#pragma once

#include <arpool/detail/paged.h>

ARPOOL_DECLARE_TLS(arpool_paged, arpool_protected_thread);
ARPOOL_API const arpool_plugin arpool_protected_pool;
#define ARPOOL_POOL_THREAD arpool_protected_thread
#define ARPOOL_POOL (&arpool_protected_pool)

/* Checks the page's whole magic and its thread, then sets its protection. */
ARPOOL_API void arpool_protected_set_writable(arpool_page *page, bool writable);

static inline uintptr_t *arpool_page_put(arpool_page *page, uintptr_t word) {
    arpool_protected_set_writable(page, true);
    uintptr_t *slot = arpool_page_append(page, word);
    arpool_protected_set_writable(page, false);
    return slot;
}

static inline uintptr_t arpool_page_read(const uintptr_t *slot) {
    return *slot;
}

static inline uintptr_t arpool_page_take(arpool_page *page) {
    arpool_protected_set_writable(page, true);
    uintptr_t word = arpool_page_remove(page);
    arpool_protected_set_writable(page, false);
    return word;
}

#include <arpool/detail/paged_operations.h>
