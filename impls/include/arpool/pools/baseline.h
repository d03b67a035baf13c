/* baseline: the page engine as it is. A slot is the word itself. */
#pragma once

#include <arpool/detail/paged.h>

ARPOOL_DECLARE_TLS(arpool_paged, arpool_baseline_thread);
ARPOOL_API const arpool_plugin arpool_baseline_pool;
#define ARPOOL_POOL_THREAD arpool_baseline_thread
#define ARPOOL_POOL (&arpool_baseline_pool)

static inline uintptr_t *arpool_page_put(arpool_page *page, uintptr_t word) {
    return arpool_page_append(page, word);
}

static inline uintptr_t arpool_page_read(const uintptr_t *slot) {
    return *slot;
}

static inline uintptr_t arpool_page_take(arpool_page *page) {
    return arpool_page_remove(page);
}

#include <arpool/detail/paged_operations.h>
