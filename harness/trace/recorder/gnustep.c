/* Records GNUstep's NSAutoreleasePool, on GCC's runtime, by replacing four of its methods.
 *
 * GNUstep caches their addresses at first use, which may be in a library's +load. So they are
 * replaced as soon as the class arrives: every compiled module announces itself to the runtime
 * through __objc_exec_class. */
#include "harness/trace/recorder/recorder.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

/* From <objc/runtime.h>, with every type as a plain pointer. */
void *objc_lookUpClass(const char *name);
void **class_copyMethodList(void *class, unsigned *count);
void *method_getName(void *method);
const char *sel_getName(void *selector);
void *method_setImplementation(void *method, void *implementation);

typedef void drain_method(void *pool, void *selector);

static void *(*original_init)(void *pool, void *selector);
static void (*original_add)(void *pool, void *selector, void *object);
static drain_method *original_dealloc, *original_empty;

/* A pool's address is its token. GNUstep recycles pool objects, but only those that have ended. */
static void *recording_init(void *self, void *selector) {
    void *pool = original_init(self, selector);
    record_call(RUNTIME_GNUSTEP, CALL_PUSH, pool);
    return pool;
}

static void recording_add(void *pool, void *selector, void *object) {
    original_add(pool, selector, object);
    record_call(RUNTIME_GNUSTEP, CALL_AUTORELEASE, object);
}

static void record_drained(void *const *pool) {
    record_call(RUNTIME_GNUSTEP, CALL_DRAINED, *pool);
}

/* -dealloc calls -emptyPool, which deallocates the pools inside. The calls nested in this way name
 * a pool that is already draining, and the translation drops them. */
static void record_drain(call_kind kind, drain_method *original, void *pool, void *selector) {
    record_call(RUNTIME_GNUSTEP, kind, pool);
    __attribute__((cleanup(record_drained))) void *draining = pool; /* also if a dealloc throws */
    original(draining, selector);
}

static void recording_dealloc(void *pool, void *selector) {
    record_drain(CALL_POP, original_dealloc, pool, selector);
}

static void recording_empty(void *pool, void *selector) {
    record_drain(CALL_EMPTY, original_empty, pool, selector);
}

/* Looks in the class's own methods only: its superclass may not have arrived yet. */
static void *replace_method(void *class, const char *name, void *replacement) {
    unsigned count;
    void **methods = ORIGINAL(class_copyMethodList)(class, &count);
    void *original = NULL;
    for (unsigned i = 0; i < count && !original; i++)
        if (strcmp(ORIGINAL(sel_getName)(ORIGINAL(method_getName)(methods[i])), name) == 0)
            original = ORIGINAL(method_setImplementation)(methods[i], replacement);
    free(methods);
    return original;
}

INTERPOSED void __objc_exec_class(void *module) {
    static bool replaced; /* modules load one at a time, under the dynamic linker's lock */
    ORIGINAL(__objc_exec_class)(module);
    void *class = replaced ? NULL : ORIGINAL(objc_lookUpClass)("NSAutoreleasePool");
    if (!class)
        return;
    replaced = true;
    original_init = replace_method(class, "init", recording_init);
    original_add = replace_method(class, "addObject:", recording_add);
    original_dealloc = replace_method(class, "dealloc", recording_dealloc);
    original_empty = replace_method(class, "emptyPool", recording_empty);
}
