/* apr: a pool is an APR subpool, and an entry is a cleanup registered on it.
 *
 * Each thread has an allocator of its own, so nothing locks. A popped subpool is cleared and used
 * for the next push, as APR programs do in loops.
 */
#include <arpool/plugin.h>

#include <apr_general.h>
#include <apr_pools.h>

typedef struct {
    void *pointer;
    void (*cleanup)(void *);
} deferred;

static _Thread_local apr_pool_t *top;
static _Thread_local apr_pool_t *spare; /* a cleared child of the top */

static int stop(int status) {
    arpool_fatal("APR could not start, or is out of memory (status %d)", status);
}

static void process_start(void) {
    apr_status_t status = apr_initialize();
    if (status != APR_SUCCESS)
        stop(status);
}

static void thread_start(void) {
    apr_pool_create_unmanaged_ex(&top, stop, NULL);
}

static void thread_end(void) {
    spare = NULL;
    apr_pool_destroy(top);
}

static void *push(void) {
    if (!spare)
        apr_pool_create(&spare, top);
    top = spare;
    spare = NULL;
    return top;
}

/* One subpool at a time, because APR recurses into those inside. Returns the one it ended. */
static apr_pool_t *end_top(void) {
    apr_pool_t *ending = top;
    spare = NULL;
    apr_pool_clear(ending);
    top = apr_pool_parent_get(ending);
    return spare = ending;
}

static void pop(void *token) {
    while (end_top() != token) {
    }
}

/* APR would not notice a subpool that a cleanup leaves open. */
static apr_status_t end_pools_above(const apr_pool_t *kept) {
    while (top != kept)
        end_top();
    return APR_SUCCESS;
}

static apr_status_t release_entry(void *object) {
    const apr_pool_t *draining = top;
    arpool_release(object);
    return end_pools_above(draining);
}

static void autorelease(void *object) {
    apr_pool_cleanup_register(top, object, release_entry, apr_pool_cleanup_null);
}

static apr_status_t run_deferred(void *entry) {
    const apr_pool_t *draining = top;
    ((deferred *)entry)->cleanup(((deferred *)entry)->pointer);
    return end_pools_above(draining);
}

static void defer(void *pointer, void (*cleanup)(void *)) {
    deferred *entry = apr_palloc(top, sizeof *entry);
    *entry = (deferred){pointer, cleanup};
    apr_pool_cleanup_register(top, entry, run_deferred, apr_pool_cleanup_null);
}

const arpool_plugin arpool_plugin_entry = {
    .abi = ARPOOL_PLUGIN_ABI,
    .name = "apr",
    .summary = "the Apache Portable Runtime: cleanups on a subpool",
    .promises = ARPOOL_PROMISE_NEWEST_FIRST,
    .push = push,
    .autorelease = autorelease,
    .pop = pop,
    .defer = defer,
    .process_start = process_start,
    .thread_start = thread_start,
    .thread_end = thread_end,
};
