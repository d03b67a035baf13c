/* @autoreleasepool and ARC, compiled once for each pool so that its fast paths are inlined. */
#include <arpool/arpool.h>
#include <arpool/detail/block.h>
#include <arpool/objc.h>

void *objc_autoreleasePoolPush(void) {
    return arpool_push();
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

/* Code without ARC leaves a returned value unclaimed and counts on the pool to keep it. Were it to
 * pass the value to ARC code, which got it back from some getter, that claim would take the pool's
 * reference. So only the first claim after a return counts, and none from deeper in the stack than
 * the return was. The stack grows down. */
#define CALLERS_FRAME ((uintptr_t)__builtin_dwarf_cfa())
#define NO_RETURN_PENDING UINTPTR_MAX

static ARPOOL_THREAD_LOCAL uintptr_t returning_frame = NO_RETURN_PENDING;

ARPOOL_INLINE bool claim(arpool_object *object, uintptr_t frame) {
    bool from_caller = frame >= returning_frame;
    returning_frame = NO_RETURN_PENDING;
    return ARPOOL_LIKELY(from_caller && object && arpool_impl_claim(object));
}

void *objc_autoreleaseReturnValue(void *value) {
    returning_frame = CALLERS_FRAME;
    arpool_autorelease_return_at(arpool_counted(value), ARPOOL_CALLER);
    return value;
}

void *objc_retainAutoreleaseReturnValue(void *value) {
    returning_frame = CALLERS_FRAME;
    arpool_autorelease_return_at(arpool_retain(arpool_counted(value)), ARPOOL_CALLER);
    return value;
}

void *objc_retainAutoreleasedReturnValue(void *value) {
    arpool_object *object = arpool_counted(value);
    if (!claim(object, CALLERS_FRAME))
        arpool_retain(object);
    return value;
}

void *objc_unsafeClaimAutoreleasedReturnValue(void *value) {
    arpool_object *object = arpool_counted(value);
    if (claim(object, CALLERS_FRAME))
        arpool_release(object);
    return value;
}
