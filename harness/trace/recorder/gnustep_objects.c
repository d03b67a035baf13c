/* NSObject's births, counts and deaths.
 *
 * A birth is recorded after the allocation and all else before it is done, so that another thread
 * cannot free or reuse the address first. */
#include "harness/trace/recorder/gnustep.h"

size_t class_getInstanceSize(void *class);
size_t NSExtraRefCount(void *object);

enum { HIDDEN_HEADER = 16 }; /* in front of every object, with its count */

static void *(*original_retain)(void *object, void *selector);
static void (*original_release)(void *object, void *selector);
static void (*original_dealloc)(void *object, void *selector);

static _Thread_local void *dying; /* in the innermost last release */

INTERPOSED void *NSAllocateObject(void *class, size_t extra_bytes, void *zone) {
    void *object = ORIGINAL(NSAllocateObject)(class, extra_bytes, zone);
    if (object && original_release) {
        size_t size = HIDDEN_HEADER + ORIGINAL(class_getInstanceSize)(class) + extra_bytes;
        record_sized_call(RUNTIME_GNUSTEP, CALL_BIRTH, object,
                          size < UINT32_MAX ? size : UINT32_MAX);
    }
    return object;
}

/* What the original does, but that reaches the function without the dynamic linker. */
static void *recording_alloc(void *class, __attribute__((unused)) void *selector, void *zone) {
    return NSAllocateObject(class, 0, zone);
}

static void *recording_retain(void *object, void *selector) {
    record_call(RUNTIME_GNUSTEP, CALL_RETAIN, object);
    return original_retain(object, selector);
}

static void record_released(void *const *outer) {
    record_call(RUNTIME_GNUSTEP, CALL_RELEASED, dying);
    dying = *outer;
}

static void recording_release(void *object, void *selector) {
    if (ORIGINAL(NSExtraRefCount)(object) > 0) {
        record_call(RUNTIME_GNUSTEP, CALL_RELEASE, object);
        original_release(object, selector);
        return;
    }
    record_call(RUNTIME_GNUSTEP, CALL_LAST_RELEASE, object);
    /* Also if the dealloc throws. */
    __attribute__((cleanup(record_released), unused)) void *outer = dying;
    dying = object;
    original_release(object, selector);
}

/* For a class that counts by itself, or an object that is sent -dealloc directly. */
static void record_free(void *object) {
    if (object != dying && original_release)
        record_call(RUNTIME_GNUSTEP, CALL_FREE, object);
}

static void recording_dealloc(void *object, void *selector) {
    record_free(object);
    original_dealloc(object, selector);
}

INTERPOSED void NSDeallocateObject(void *object) {
    record_free(object);
    ORIGINAL(NSDeallocateObject)(object);
}

void record_gnustep_objects(void *class) {
    void *metaclass = *(void **)class;
    replace_method(metaclass, "allocWithZone:", recording_alloc);
    original_retain = replace_method(class, "retain", recording_retain);
    original_release = replace_method(class, "release", recording_release);
    original_dealloc = replace_method(class, "dealloc", recording_dealloc);
}
