/* Records the pool functions that clang-compiled code calls in a shared runtime. */
#include "harness/trace/recorder/recorder.h"

#include <dlfcn.h>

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

static bool is_object(const void *pointer) {
    return pointer && !((uintptr_t)pointer & 1);
}

/* A runtime may match a return with its claim by their return addresses or their depth of stack.
 * So those functions are recorded first and then tail-called, and cannot set `inside_runtime`. */
static _Thread_local struct { const void *object, *caller, *original; } latest_return;

/* Not inline: its local variables would keep its caller from making a tail call. */
static __attribute__((noinline)) bool in_same_library(const void *code, const void *other) {
    Dl_info first, second;
    return dladdr(code, &first) && dladdr(other, &second) && first.dli_fbase == second.dli_fbase;
}

/* Whether the latest return is calling, or has tail-called, this other function. */
static bool is_part_of_return(const void *object, const void *caller, const void *original) {
    static _Thread_local const void *runtimes_call; /* dladdr is slow */
    if (object != latest_return.object || original == latest_return.original)
        return false;
    if (caller != latest_return.caller && caller != runtimes_call &&
        in_same_library(caller, original))
        runtimes_call = caller;
    return caller == latest_return.caller || caller == runtimes_call;
}

static void *record_autorelease(void *(*original)(void *), void *argument, const void *caller) {
    RESTORED bool nested = enter_runtime(true);
    void *object = original(argument);
    if (!nested && is_object(object) && !is_part_of_return(object, caller, original))
        record_call(RUNTIME_OBJC, CALL_AUTORELEASE, object);
    return object;
}

static void *record_return(void *(*original)(void *), void *object, const void *caller) {
    if (!inside_runtime && is_object(object) && !is_part_of_return(object, caller, original)) {
        record_call(RUNTIME_OBJC, CALL_RETURN, object);
        latest_return = (__typeof__(latest_return)){object, caller, original};
    }
    return original(object);
}

static void *record_claim(void *(*original)(void *), void *object) {
    latest_return.object = NULL;
    if (!inside_runtime && is_object(object))
        record_call(RUNTIME_OBJC, CALL_CLAIM, object);
    return original(object);
}

#define CALLER __builtin_return_address(0)

INTERPOSED void *objc_autorelease(void *object) {
    return record_autorelease(ORIGINAL(objc_autorelease), object, CALLER);
}

INTERPOSED void *objc_retainAutorelease(void *object) {
    return record_autorelease(ORIGINAL(objc_retainAutorelease), object, CALLER);
}

INTERPOSED void *objc_loadWeak(void *location) {
    return record_autorelease(ORIGINAL(objc_loadWeak), location, CALLER);
}

INTERPOSED void *objc_autoreleaseReturnValue(void *object) {
    return record_return(ORIGINAL(objc_autoreleaseReturnValue), object, CALLER);
}

INTERPOSED void *objc_retainAutoreleaseReturnValue(void *object) {
    return record_return(ORIGINAL(objc_retainAutoreleaseReturnValue), object, CALLER);
}

INTERPOSED void *objc_retainAutoreleasedReturnValue(void *object) {
    return record_claim(ORIGINAL(objc_retainAutoreleasedReturnValue), object);
}

INTERPOSED void *objc_unsafeClaimAutoreleasedReturnValue(void *object) {
    return record_claim(ORIGINAL(objc_unsafeClaimAutoreleasedReturnValue), object);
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
