/*   r  a return value that the caller claims    u  one that nobody claims    0  null */
#include "runtime.h"
#include "subject.h"

#include <stddef.h>

void *pool_push(void) {
    return objc_autoreleasePoolPush();
}

void pool_pop(void *pool) {
    objc_autoreleasePoolPop(pool);
}

void *object_new(const char *script) {
    return runtime_new(run_script, script);
}

void *object_retain(void *object) {
    return objc_retain(object);
}

void object_autorelease(void *object) {
    objc_autorelease(object);
}

void run_special(char letter, __attribute__((unused)) void *top_pool) {
    void *value = objc_autoreleaseReturnValue(letter == '0' ? NULL : object_new(""));
    if (letter == 'r')
        objc_release(objc_retainAutoreleasedReturnValue(value));
}
