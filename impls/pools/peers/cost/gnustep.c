#include "../gnustep.c"

#include "compare.h"

/* An object of GNUstep's own kind, with a plain count. */
typedef struct {
    Class isa;
    uint64_t count;
} native;

static native natives[MOST_ENTRIES];

static void release_directly(native *self, SEL selector) {
    (void)selector;
    if (--self->count == 0)
        abort();
}

static void make_natives(void) {
    Class cls = class_releasing_with("ARPoolNative", (any_function)release_directly);
    for (size_t i = 0; i < MOST_ENTRIES; i++)
        natives[i] = (native){cls, UINT32_MAX};
}

static void cycle_directly(size_t entries) {
    if (!natives->isa)
        make_natives();
    void *pool = push();
    for (size_t i = 0; i < entries; i++)
        add_to_pool(&natives[i]);
    pop(pool);
}
