/* @autoreleasepool and ARC, compiled once for each pool so that its fast paths are inlined. */
#include "runtime/objc/claim.h"

#include <arpool/arpool.h>
#include <arpool/detail/block.h>
#include <arpool/objc.h>

void *objc_autoreleasePoolPush(void) {
    return arpool_push_at(ARPOOL_NO_SITE);
}

void objc_autoreleasePoolPop(void *token) {
    arpool_pop(token);
}

void _objc_autoreleasePoolPrint(void) {
    arpool_print(stderr);
}

void *objc_retain(void *value) {
    arpool_retain(arpool_counted(value));
    return value;
}

void objc_release(void *value) {
    arpool_release(arpool_counted(value));
}

void *objc_retainBlock(void *block) {
    return _Block_copy(block);
}

/* The old value goes last: it may be what keeps the new one alive, and its dealloc may look here.
 */
void objc_storeStrong(void **location, void *value) {
    void *old = *location;
    if (old == value)
        return;
    arpool_retain(arpool_counted(value));
    *location = value;
    arpool_release(arpool_counted(old));
}

void *objc_autorelease(void *value) {
    arpool_autorelease_at(arpool_counted(value), ARPOOL_CALLER);
    return value;
}

void *objc_retainAutorelease(void *value) {
    arpool_autorelease_at(arpool_retain(arpool_counted(value)), ARPOOL_CALLER);
    return value;
}

void *objc_loadWeak(void **location) {
    void *value = objc_loadWeakRetained(location);
    arpool_autorelease_at(arpool_counted(value), ARPOOL_CALLER);
    return value;
}

static ARPOOL_THREAD_LOCAL const char *returned_to;

ARPOOL_INLINE bool claim(arpool_object *object, const char *claim_returns_to) {
    bool from_caller = claim_follows_return(returned_to, claim_returns_to);
    returned_to = NULL;
    return ARPOOL_LIKELY(from_caller && object && arpool_impl_claim(object));
}

void *objc_autoreleaseReturnValue(void *value) {
    returned_to = __builtin_return_address(0);
    arpool_autorelease_return_at(arpool_counted(value), ARPOOL_CALLER);
    return value;
}

void *objc_retainAutoreleaseReturnValue(void *value) {
    returned_to = __builtin_return_address(0);
    arpool_autorelease_return_at(arpool_retain(arpool_counted(value)), ARPOOL_CALLER);
    return value;
}

void *objc_retainAutoreleasedReturnValue(void *value) {
    arpool_object *object = arpool_counted(value);
    if (!claim(object, __builtin_return_address(0)))
        arpool_retain(object);
    return value;
}

void *objc_unsafeClaimAutoreleasedReturnValue(void *value) {
    arpool_object *object = arpool_counted(value);
    if (claim(object, __builtin_return_address(0)))
        arpool_release(object);
    return value;
}
