/* A pool that links its entries through a word in each object. A token is the list's head. */
#include <arpool/plugin.h>

/* Stands in for an object whose word is in use already, or that has none. */
typedef struct {
    void *object, *older;
} stand_in;

enum { STAND_IN_TAG = 1 };

static char end_of_list[2] __attribute__((aligned(2))); /* not null, which is a free word */
static _Thread_local void *newest = end_of_list;

static void *push(void) {
    return newest;
}

static __attribute__((noinline)) void add_stand_in(void *object) {
    stand_in *entry = malloc(sizeof *entry);
    if (!entry)
        arpool_fatal("out of memory for an intrusive pool");
    *entry = (stand_in){object, newest};
    newest = (char *)entry + STAND_IN_TAG;
}

static void autorelease(void *object) {
    void **word = arpool_pool_word(object);
    if (ARPOOL_UNLIKELY(!word || *word)) {
        add_stand_in(object);
        return;
    }
    *word = newest;
    newest = object;
}

static void *take_newest(void) {
    void *object = newest;
    if ((uintptr_t)object & STAND_IN_TAG) {
        stand_in *entry = (stand_in *)((char *)object - STAND_IN_TAG);
        object = entry->object;
        newest = entry->older;
        free(entry);
    } else {
        void **word = &arpool_prefix_of(object)->word;
        newest = *word;
        *word = NULL;
    }
    return object;
}

static void pop(void *token) {
    while (newest != token)
        arpool_release(take_newest());
}

const arpool_plugin arpool_plugin_entry = {
    .abi = ARPOOL_PLUGIN_ABI,
    .name = "intrusive",
    .promises = ARPOOL_PROMISE_NEWEST_FIRST | ARPOOL_PROMISE_NO_STORAGE,
    .push = push,
    .autorelease = autorelease,
    .pop = pop,
    .allocate = malloc, /* all that it wants is the word that comes with its own objects */
    .deallocate = free,
};
