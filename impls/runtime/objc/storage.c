/* Opens and closes a thread's cache of block storage. */
#include "runtime/objc/storage.h"

enum { BYTES_KEPT_PER_SIZE = 8192 };

ARPOOL_THREAD_LOCAL arpool_cache_bin storage_bins[STORAGE_BINS];

static size_t bytes_for(size_t steps) {
    return sizeof(arpool_object) + steps * STORAGE_STEP;
}

static void close_cache(arpool_exit_hook *hook) {
    (void)hook;
    for (arpool_cache_bin *bin = storage_bins; bin != storage_bins + STORAGE_BINS; bin++)
        arpool_bin_reset(bin, 0);
}

/* Defined if the program runs under AddressSanitizer. */
extern void __asan_init(void) __attribute__((weak, visibility("default")));

/* A heap checker cannot see the misuse of kept memory, so whoever is debugging gets no cache. */
static ARPOOL_COLD void open_cache(void) {
    static ARPOOL_THREAD_LOCAL arpool_exit_hook exit_hook = {.run = close_cache};
    const char *debug_modes = secure_getenv("ARPOOL_DEBUG");
    if (__asan_init || (debug_modes && *debug_modes))
        return;
    for (size_t steps = 1; steps < STORAGE_BINS; steps++)
        storage_bins[steps].room = BYTES_KEPT_PER_SIZE / bytes_for(steps);
    arpool_at_thread_exit(&exit_hook);
}

arpool_object *storage_allocate(size_t body_size) {
    static ARPOOL_THREAD_LOCAL bool started;
    if (ARPOOL_UNLIKELY(!started)) {
        started = true;
        open_cache();
    }
    arpool_object *header = malloc(bytes_for(storage_steps(body_size)));
    if (!header)
        arpool_fatal("out of memory for a block of %zu bytes", body_size);
    return header;
}
