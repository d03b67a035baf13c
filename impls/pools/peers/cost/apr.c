#include "../apr.c"

#include "compare.h"

static apr_status_t release_directly(void *object) {
    arpool_release(object);
    return APR_SUCCESS;
}

static void cycle_directly(size_t entries) {
    static apr_pool_t *reused;
    if (!reused)
        apr_pool_create(&reused, top);
    for (size_t i = 0; i < entries; i++)
        apr_pool_cleanup_register(reused, objects[i], release_directly, apr_pool_cleanup_null);
    apr_pool_clear(reused);
}
