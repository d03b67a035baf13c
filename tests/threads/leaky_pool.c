/* A plug-in that releases at once, but forgets each thread's tenth object. */
#include <arpool/plugin.h>

static void *push(void) {
    static char token;
    return &token;
}

static void autorelease(void *object) {
    static _Thread_local uint64_t seen;
    if (++seen != 10)
        arpool_release(object);
}

static void pop(void *token) {}

const arpool_plugin arpool_plugin_entry = {.abi = ARPOOL_PLUGIN_ABI,
                                           .name = "leaky",
                                           .push = push,
                                           .autorelease = autorelease,
                                           .pop = pop};
