/* The slow side of block storage: malloc, and opening and closing a thread's cache. */
#include "runtime/objc/storage.h"

enum { BYTES_KEPT_PER_SIZE = 8192 };

static void close_cache(arpool_exit_hook *hook) {
    (void)hook;
    arpool_bins_free(ARPOOL_THREAD->block_cache, ARPOOL_BLOCK_BINS);
    ARPOOL_THREAD->block_cache = NULL;
}

static ARPOOL_COLD void open_cache(void) {
    static ARPOOL_THREAD_LOCAL arpool_exit_hook exit_hook = {.run = close_cache};
    arpool_cache_bin *bins = ARPOOL_THREAD->block_cache = calloc(ARPOOL_BLOCK_BINS, sizeof *bins);
    for (size_t steps = 1; bins && steps < ARPOOL_BLOCK_BINS; steps++)
        bins[steps].room = BYTES_KEPT_PER_SIZE / (steps * ARPOOL_BLOCK_STEP);
    arpool_at_thread_exit(&exit_hook);
}

/* A heap checker cannot see the misuse of kept memory, so whoever is debugging gets no cache. */
void *storage_allocate(size_t size) {
    if (ARPOOL_UNLIKELY(!ARPOOL_THREAD->block_cache) && !arpool_watches_deaths && !ARPOOL_SANITIZED)
        open_cache();
    void *memory = malloc(size);
    if (!memory)
        arpool_fatal("out of memory for a block of %zu bytes", size);
    return memory;
}

/* A captured C++ value may have poisoned its unused bytes, which AddressSanitizer's memcpy would
 * report. The block's helper then constructs that value anew. */
__attribute__((no_sanitize_address)) void storage_copy_large(void *to, const void *from,
                                                             size_t size) {
    if (!arpool_watches_deaths && !ARPOOL_SANITIZED) {
        memcpy(to, from, size);
        return;
    }
    for (size_t i = 0; i < size; i++)
        ((char *)to)[i] = ((const volatile char *)from)[i];
}
