/* Opens and closes a thread's object cache. Creation and destruction use the bins directly. */
#include <arpool/object.h>

static void close_cache(arpool_exit_hook *hook) {
    (void)hook;
    arpool_cache_objects(0);
}

static ARPOOL_THREAD_LOCAL arpool_exit_hook exit_hook = {.run = close_cache};

void arpool_cache_objects(size_t per_size) {
    for (size_t size = sizeof(arpool_object); size <= ARPOOL_CACHE_LARGEST;
         size += ARPOOL_CACHE_STEP)
        arpool_bin_reset(arpool_cache_bin_for(size), per_size);
    if (per_size)
        arpool_at_thread_exit(&exit_hook);
}
