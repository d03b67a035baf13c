/* For poolbench: flat, as compiled Objective-C reaches it. The `inline` binding makes the same
 * calls into the shared library that clang does. */
#include <arpool/objc.h>
#include <arpool/pools/flat.h>

static void autorelease(void *object) {
    objc_autorelease(object);
}

static size_t bytes_held(void) {
    return arpool_flat_pool.bytes_held();
}

const arpool_plugin arpool_plugin_entry = {
    .abi = ARPOOL_PLUGIN_ABI,
    .name = "objc",
    .summary = "flat, through the functions that @autoreleasepool calls",
    .promises = ARPOOL_PROMISE_NEWEST_FIRST | ARPOOL_PROMISE_THREAD_EXIT |
                ARPOOL_PROMISE_BAD_TOKENS | ARPOOL_PROMISE_STALE_TOKENS,
    .push = objc_autoreleasePoolPush,
    .autorelease = autorelease,
    .pop = objc_autoreleasePoolPop,
    .bytes_held = bytes_held,
};
