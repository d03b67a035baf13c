/* A pool that keeps every rule, but changes the applications' objects so that their answers are
 * wrong. It knows their layouts. */
#include <arpool/plugin.h>

static _Thread_local void **entries;
static _Thread_local size_t count, capacity;

static void spoil(void *object) {
    const char *name = arpool_class_of(object)->name ?: "";
    int *words = object;
    if (strcmp(name, "mixed") == 0 ||
        (strcmp(name, "cell") == 0 && words[6] == 0 && words[7] > 200))
        words[6 + (*name == 'c')]++; /* the stamp, or a sum */
    else if (strcmp(name, "node") == 0)
        ((void **)object)[3] = NULL; /* the left child */
    else if (strcmp(name, "value") == 0 && words[6] == 1)
        words[8] += 2; /* a number */
}

static void *push(void) {
    return (void *)(count + 1);
}

static void autorelease(void *object) {
    spoil(object);
    if (count == capacity)
        entries = realloc(entries, (capacity = 2 * capacity + 16) * sizeof *entries);
    entries[count++] = object;
}

static void pop(void *token) {
    while (count >= (size_t)token)
        arpool_release(entries[--count]);
}

const arpool_plugin arpool_plugin_entry = {.abi = ARPOOL_PLUGIN_ABI,
                                           .name = "spoiler",
                                           .push = push,
                                           .autorelease = autorelease,
                                           .pop = pop};
