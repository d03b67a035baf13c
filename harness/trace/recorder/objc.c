/* Records the pool functions that clang-compiled code calls in a shared runtime. */
#include "harness/trace/recorder/recorder.h"

#include <stdbool.h>

/* A runtime may build one of these functions from another: only the outermost call counts. */
static _Thread_local bool inside_runtime;

static bool enter_runtime(bool inside) {
    bool was_inside = inside_runtime;
    inside_runtime = inside;
    return was_inside;
}

static void restore(const bool *was_inside) {
    inside_runtime = *was_inside;
}

/* The cleanup also runs when a dealloc throws. */
#define RESTORED __attribute__((cleanup(restore)))

/* One function for all, so that a return and its claim reach the runtime from the same depth of
 * stack as each other, which a runtime may check. */
__attribute__((noinline)) static void *record_object(call_kind kind, void *(*original)(void *),
                                                     void *argument) {
    RESTORED bool nested = enter_runtime(true);
    void *object = original(argument);
    bool is_tagged = (uintptr_t)object & 1;
    if (!nested && object && !is_tagged)
        record_call(RUNTIME_OBJC, kind, object);
    return object;
}

INTERPOSED void *objc_autorelease(void *object) {
    return record_object(CALL_AUTORELEASE, ORIGINAL(objc_autorelease), object);
}

INTERPOSED void *objc_retainAutorelease(void *object) {
    return record_object(CALL_AUTORELEASE, ORIGINAL(objc_retainAutorelease), object);
}

INTERPOSED void *objc_loadWeak(void *location) {
    return record_object(CALL_AUTORELEASE, ORIGINAL(objc_loadWeak), location);
}

INTERPOSED void *objc_autoreleaseReturnValue(void *object) {
    return record_object(CALL_RETURN, ORIGINAL(objc_autoreleaseReturnValue), object);
}

INTERPOSED void *objc_retainAutoreleaseReturnValue(void *object) {
    return record_object(CALL_RETURN, ORIGINAL(objc_retainAutoreleaseReturnValue), object);
}

INTERPOSED void *objc_retainAutoreleasedReturnValue(void *object) {
    return record_object(CALL_CLAIM, ORIGINAL(objc_retainAutoreleasedReturnValue), object);
}

/* This claim releases the object, so the program's deallocs may run inside it. */
INTERPOSED void *objc_unsafeClaimAutoreleasedReturnValue(void *object) {
    record_call(RUNTIME_OBJC, CALL_CLAIM, object);
    return ORIGINAL(objc_unsafeClaimAutoreleasedReturnValue)(object);
}

INTERPOSED void *objc_autoreleasePoolPush(void) {
    RESTORED bool nested = enter_runtime(true);
    void *token = ORIGINAL(objc_autoreleasePoolPush)();
    if (!nested)
        record_call(RUNTIME_OBJC, CALL_PUSH, token);
    return token;
}

static void record_drained(void *const *token) {
    record_call(RUNTIME_OBJC, CALL_DRAINED, *token);
}

INTERPOSED void objc_autoreleasePoolPop(void *token) {
    record_call(RUNTIME_OBJC, CALL_POP, token);
    __attribute__((cleanup(record_drained))) void *draining = token;
    ORIGINAL(objc_autoreleasePoolPop)(draining);
}
