/* none: releases at once. Not a pool, but the floor: what a workload costs without one. */
#include <arpool/plugin.h>

static void *push(void) {
    return NULL;
}

static void autorelease(void *object) {
    arpool_release(object);
}

static void defer(void *pointer, void (*cleanup)(void *)) {
    cleanup(pointer);
}

static void pop(void *token) {
    (void)token;
}

const arpool_plugin arpool_plugin_entry = {
    .abi = ARPOOL_PLUGIN_ABI,
    .name = "none",
    .summary = "not a pool: releases at once, to show the floor",
    .releases_at_once = true,
    .push = push,
    .autorelease = autorelease,
    .pop = pop,
    .defer = defer,
};
