/* talloc: a pool is a context, and an entry is a child of it with a destructor.
 *
 * The contexts hang from one talloc_pool a thread, so small pools never reach malloc.
 */
#include <arpool/plugin.h>

#include <talloc.h>

enum { ARENA_BYTES = 64 * 1024 };

typedef struct frame {
    struct frame *beneath; /* talloc_parent takes time in proportion to the siblings */
} frame;

typedef struct {
    void *pointer;
    void (*cleanup)(void *);
} deferred;

static _Thread_local frame *top;

static void *or_stop(void *memory) {
    if (!memory)
        arpool_fatal("out of memory for a talloc pool");
    return memory;
}

static void thread_start(void) {
    top = or_stop(talloc_pool(NULL, ARENA_BYTES));
}

static void thread_end(void) {
    talloc_free(top);
}

static void *push(void) {
    frame *inner = or_stop(talloc(top, frame));
    inner->beneath = top;
    return top = inner;
}

/* One context at a time, because talloc_free recurses into those inside. */
static void end_pools_above(const frame *kept) {
    while (top != kept) {
        frame *beneath = top->beneath;
        talloc_free(top);
        top = beneath;
    }
}

static void pop(void *token) {
    end_pools_above(((frame *)token)->beneath);
}

static int release_entry(void **entry) {
    const frame *draining = top;
    arpool_release(*entry);
    end_pools_above(draining);
    return 0;
}

static void autorelease(void *object) {
    void **entry = or_stop(talloc(top, void *));
    *entry = object;
    talloc_set_destructor(entry, release_entry);
}

static int run_deferred(deferred *entry) {
    const frame *draining = top;
    entry->cleanup(entry->pointer);
    end_pools_above(draining);
    return 0;
}

static void defer(void *pointer, void (*cleanup)(void *)) {
    deferred *entry = or_stop(talloc(top, deferred));
    *entry = (deferred){pointer, cleanup};
    talloc_set_destructor(entry, run_deferred);
}

const arpool_plugin arpool_plugin_entry = {
    .abi = ARPOOL_PLUGIN_ABI,
    .name = "talloc",
    .summary = "Samba's talloc: destructors on a context's children",
    .promises = ARPOOL_PROMISE_NEWEST_FIRST,
    .push = push,
    .autorelease = autorelease,
    .pop = pop,
    .defer = defer,
    .thread_start = thread_start,
    .thread_end = thread_end,
};
