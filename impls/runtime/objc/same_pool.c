/* C code has its pool inlined, and compiled @autoreleasepool gets this library's. If the two
 * differed, each would fill pools that the other never drains. arpool.h leaves a symbol that names
 * its pool, and the build defines EACH_POOL as POOL(a) POOL(b) ... */
#include <arpool/detail/compiler.h>

#include <string.h>

#define POOL(name) ARPOOL_API const char arpool_built_for_##name __attribute__((weak));
EACH_POOL
#undef POOL

static void require_same(const char *theirs, const void *in_use) {
    const char *ours = ARPOOL_TEXT(ARPOOL_IMPL);
    if (in_use && strcmp(theirs, ours) != 0)
        arpool_fatal("this program has C code built for the %s pool, but its Objective-C functions "
                     "use %s. Build all of it with arpool-objc-%s, or all with arpool-objc-%s",
                     theirs, ours, theirs, ours);
}

__attribute__((constructor)) static void require_one_pool(void) {
#define POOL(name) require_same(#name, &arpool_built_for_##name);
    EACH_POOL
}
