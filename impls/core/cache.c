/* Opens and closes a thread's object cache. Creation and destruction use the bins directly. */
#include "core/object.h"

enum { BINS = ARPOOL_CACHE_LARGEST / ARPOOL_CACHE_STEP + 1 };

static void close_cache(arpool_exit_hook *hook) {
    (void)hook;
    arpool_cache_objects(0);
}

static ARPOOL_THREAD_LOCAL arpool_exit_hook exit_hook = {.run = close_cache};

void arpool_cache_objects(size_t per_size) {
    arpool_bins_free(arpool_thread.object_cache, BINS);
    arpool_thread.object_cache = NULL;
    if (!per_size)
        return;
    arpool_cache_bin *bins = arpool_thread.object_cache =
        allocated(malloc(BINS * sizeof *bins), "an object cache");
    for (size_t i = 0; i < BINS; i++)
        bins[i] = (arpool_cache_bin){.room = per_size};
    arpool_at_thread_exit(&exit_hook);
}
