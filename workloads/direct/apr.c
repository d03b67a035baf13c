#include "impls/pools/peers/apr.c" /* for its thread's state */

#include "workloads/direct/direct.h"

static apr_status_t release_directly(void *object) {
    arpool_release(object);
    return APR_SUCCESS;
}

static void direct_cycle(live_set live) {
    if (!spare)
        apr_pool_create(&spare, top);
    apr_pool_t *reused = spare;
    for (size_t i = 0; i < live.count; i++)
        apr_pool_cleanup_register(reused, live.objects[i], release_directly, apr_pool_cleanup_null);
    apr_pool_clear(reused);
}

DIRECT_BINDING(&arpool_plugin_entry, DIRECT_FILL);
