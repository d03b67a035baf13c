/* The slow side of block storage: malloc, and opening and closing a thread's cache. */
#include "runtime/objc/storage.h"

enum { BYTES_KEPT_PER_SIZE = 8192 };

/* A body's alignment has room for the word in front of its header. */
static size_t bytes_for(size_t body_size, size_t alignment) {
    return alignment + sizeof(arpool_object) + storage_steps(body_size) * STORAGE_STEP;
}

static void close_cache(arpool_exit_hook *hook) {
    (void)hook;
    arpool_cache_bin *bins = ARPOOL_THREAD->block_cache;
    for (size_t steps = 0; steps < STORAGE_BINS; steps++)
        while (bins[steps].first)
            storage_free(arpool_bin_take(&bins[steps]));
    free(bins);
    ARPOOL_THREAD->block_cache = NULL;
}

static ARPOOL_COLD void open_cache(void) {
    static ARPOOL_THREAD_LOCAL arpool_exit_hook exit_hook = {.run = close_cache};
    arpool_cache_bin *bins = ARPOOL_THREAD->block_cache = calloc(STORAGE_BINS, sizeof *bins);
    if (!bins)
        return;
    for (size_t steps = 0; steps < STORAGE_BINS; steps++)
        bins[steps].room = BYTES_KEPT_PER_SIZE / bytes_for(steps * STORAGE_STEP, STORAGE_STEP);
    arpool_at_thread_exit(&exit_hook);
}

arpool_object *storage_allocate(size_t body_size, size_t alignment) {
    if (ARPOOL_UNLIKELY(!ARPOOL_THREAD->block_cache) && !arpool_watches_deaths && !ARPOOL_SANITIZED)
        open_cache();
    arpool_cache_bin *bin = storage_bin_for(body_size);
    if (bin && bin->first) /* too loosely aligned; it makes way for this one */
        storage_free(arpool_bin_take(bin));

    alignment = alignment > ARPOOL_MALLOC_ALIGNMENT ? alignment : ARPOOL_MALLOC_ALIGNMENT;
    char *memory = malloc(bytes_for(body_size, alignment));
    if (!memory)
        arpool_fatal("out of memory for a block of %zu bytes", body_size);
    char *last_start = memory + sizeof(arpool_object) + alignment;
    arpool_object *header = storage_header(last_start - ((uintptr_t)last_start & (alignment - 1)));
    ((void **)header)[-1] = memory;
    return header;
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
