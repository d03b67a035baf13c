/* GNUstep caches the addresses of methods at first use, which may be in a library's +load. So they
 * are replaced as soon as their class arrives: every compiled module announces itself to the
 * runtime through __objc_exec_class. */
#include "harness/trace/recorder/gnustep.h"

#include <stdlib.h>
#include <string.h>

/* From <objc/runtime.h>, with every type as a plain pointer. */
void *objc_lookUpClass(const char *name);
void **class_copyMethodList(void *class, unsigned *count);
void *method_getName(void *method);
const char *sel_getName(void *selector);
void *method_setImplementation(void *method, void *implementation);

/* Looks in the class's own methods only: its superclass may not have arrived yet. */
void *replace_method(void *class, const char *name, void *replacement) {
    unsigned count;
    void **methods = ORIGINAL(class_copyMethodList)(class, &count);
    void *original = NULL;
    for (unsigned i = 0; i < count && !original; i++)
        if (strcmp(ORIGINAL(sel_getName)(ORIGINAL(method_getName)(methods[i])), name) == 0)
            original = ORIGINAL(method_setImplementation)(methods[i], replacement);
    free(methods);
    return original;
}

/* Modules load one at a time, under the dynamic linker's lock. */
INTERPOSED void __objc_exec_class(void *module) {
    static void *pool_class, *object_class;
    ORIGINAL(__objc_exec_class)(module);
    if (!pool_class && (pool_class = ORIGINAL(objc_lookUpClass)("NSAutoreleasePool")))
        record_gnustep_pools(pool_class);
    if (!object_class && (object_class = ORIGINAL(objc_lookUpClass)("NSObject")) &&
        *library_of("NSExtraRefCount"))
        record_gnustep_objects(object_class);
}
