/* What clang calls for @autoreleasepool and ARC. Compiled code needs no header: this one is for
 * calling the functions by hand, and for making objects. Each takes objects, blocks, null and
 * tagged pointers alike. */
#pragma once

#include <arpool/object.h>

ARPOOL_API void *objc_autoreleasePoolPush(void);
ARPOOL_API void objc_autoreleasePoolPop(void *token);
ARPOOL_API void _objc_autoreleasePoolPrint(void); /* on standard error */

ARPOOL_API void *objc_retain(void *value);
ARPOOL_API void objc_release(void *value);
ARPOOL_API void *objc_autorelease(void *value);
ARPOOL_API void *objc_retainAutorelease(void *value);
ARPOOL_API void *objc_retainBlock(void *block);
ARPOOL_API void objc_storeStrong(void **location, void *value);

ARPOOL_API void *objc_autoreleaseReturnValue(void *value);
ARPOOL_API void *objc_retainAutoreleaseReturnValue(void *value);
ARPOOL_API void *objc_retainAutoreleasedReturnValue(void *value);
ARPOOL_API void *objc_unsafeClaimAutoreleasedReturnValue(void *value);

ARPOOL_API void *objc_initWeak(void **location, void *value);
ARPOOL_API void *objc_storeWeak(void **location, void *value);
ARPOOL_API void *objc_loadWeakRetained(void **location);
ARPOOL_API void *objc_loadWeak(void **location);
ARPOOL_API void objc_copyWeak(void **to, void **from);
ARPOOL_API void objc_moveWeak(void **to, void **from);
ARPOOL_API void objc_destroyWeak(void **location);

#ifdef __OBJC__
/* arpool_new, typed so that ARC takes over the reference. */
ARPOOL_INLINE __attribute__((ns_returns_retained)) id arpool_new_id(const arpool_class *cls) {
#if __has_feature(objc_arc)
    return (__bridge_transfer id)arpool_new(cls);
#else
    return (id)arpool_new(cls);
#endif
}
#endif
