/* What @autoreleasepool and ARC cost in compiled code. Counts are plain, to show the calls. */
#include "timing.h"

#include <arpool/objc.h>

id shared;

OUT_OF_LINE id getter(void) {
    __asm__ volatile("" : : : "memory");
    return shared;
}

OUT_OF_LINE void lend(__autoreleasing id *out) {
    *out = shared;
}

OUT_OF_LINE void use(__unsafe_unretained id object) {
    __asm__ volatile("" : : "r"((__bridge void *)object) : "memory");
}

static void empty_pool(void) {
    for (int i = 0; i < OPERATIONS; i++) {
        @autoreleasepool {
            use(NULL);
        }
    }
}

static void autorelease_256(void) {
    for (int done = 0; done < OPERATIONS; done += 256) {
        @autoreleasepool {
            __autoreleasing id lent;
            for (int i = 0; i < 256; i++)
                lend(&lent);
        }
    }
}

static void claimed_return(void) {
    @autoreleasepool {
        for (int i = 0; i < OPERATIONS; i++)
            use(getter());
    }
}

static void weak_load(void) {
    __weak id weak = shared;
    for (int i = 0; i < OPERATIONS; i++)
        use(weak);
}

int main(void) {
    static const arpool_class cls = {"shared", sizeof(arpool_object), NULL};
    shared = (__bridge_transfer id)arpool_new_counted(&cls, ARPOOL_PLAIN);
    MEASURE(empty_pool);
    MEASURE(autorelease_256);
    MEASURE(claimed_return);
    MEASURE(weak_load);
    return arpool_retain_count((__bridge void *)shared) != 1;
}
