/* A first attempt at a pool: one fixed array for each thread, twice the size of a thread's stack.
 */
#include <arpool/plugin.h>

static __thread void *entries[1 << 21];
static __thread size_t length;

static void *push(void) {
    return (void *)length;
}

static void autorelease(void *object) {
    entries[length++] = object;
}

static void pop(void *token) {
    while (length > (size_t)token)
        arpool_release(entries[--length]);
}

const arpool_plugin arpool_plugin_entry = {
    .abi = ARPOOL_PLUGIN_ABI, .name = "big", .push = push, .autorelease = autorelease, .pop = pop};
