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

static void *record_object(call_kind kind, void *(*original)(void *), void *argument) {
    RESTORED bool nested = enter_runtime(true);
    void *object = original(argument);
    bool is_tagged = (uintptr_t)object & 1;
    if (!nested && object && !is_tagged)
        record_call(RUNTIME_OBJC, kind, object);
    return object;
}

#define RECORD_OBJECT(function, kind)                                                              \
    INTERPOSED void *function(void *argument) {                                                    \
        return record_object(kind, ORIGINAL(function), argument);                                  \
    }

RECORD_OBJECT(objc_autorelease, CALL_AUTORELEASE)
RECORD_OBJECT(objc_retainAutorelease, CALL_AUTORELEASE)
RECORD_OBJECT(objc_loadWeak, CALL_AUTORELEASE)
RECORD_OBJECT(objc_autoreleaseReturnValue, CALL_RETURN)
RECORD_OBJECT(objc_retainAutoreleaseReturnValue, CALL_RETURN)
RECORD_OBJECT(objc_retainAutoreleasedReturnValue, CALL_CLAIM)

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
