/* vector: a growing array. A token is the array's length at the push, so a pool takes no slot. */
#include <arpool/plugin.h>

typedef struct {
    void **first, **top, **end;
} array;

static _Thread_local array stack;

static __attribute__((noinline)) void grow_and_add(void *object) {
    size_t length = stack.top - stack.first, capacity = length ? 2 * length : 512;
    stack.first = realloc(stack.first, capacity * sizeof(void *));
    if (!stack.first)
        arpool_fatal("out of memory for a vector pool");
    stack.top = stack.first + length;
    stack.end = stack.first + capacity;
    *stack.top++ = object;
}

static void *push(void) {
    return (void *)(stack.top - stack.first);
}

static void autorelease(void *object) {
    if (ARPOOL_UNLIKELY(stack.top == stack.end))
        grow_and_add(object);
    else
        *stack.top++ = object;
}

ARPOOL_INLINE arpool_object *next_dead(void ***top, void **bottom) {
    while (*top != bottom) {
        arpool_object *object = *--*top;
        if (arpool_count_drop(object))
            return object;
    }
    return NULL;
}

/* This is arpool_release in its two halves, so that the top stays in a register between deallocs.
 * A dealloc may add entries and move the array. */
static __attribute__((noinline)) void drain(size_t length) {
    void **top = stack.top;
    arpool_object *dead = next_dead(&top, stack.first + length);
    if (dead) {
        arpool_batch batch = arpool_batch_begin();
        do {
            stack.top = top;
            arpool_batch_destroy(&batch, dead);
            top = stack.top;
        } while ((dead = next_dead(&top, stack.first + length)));
        arpool_batch_end(&batch);
    }
    stack.top = top;
}

/* As in flat, the inline part only lowers plain counts, and so makes no call. */
static void pop(void *token) {
    void **top = stack.top, **bottom = stack.first + (size_t)token;
    if (top == bottom)
        return;
    do {
        arpool_object *object = top[-1];
        if (!arpool_count_try_drop(object, arpool_refs(object)))
            break;
    } while (--top != bottom);
    stack.top = top;
    if (ARPOOL_UNLIKELY(top != bottom))
        drain((size_t)token);
}

static void thread_end(void) {
    free(stack.first);
    stack.first = stack.top = stack.end = NULL;
}

static void drain_all(void) {
    pop(0);
    thread_end();
}

/* A field at a time: a wider load would have to wait for the last store to reach the cache. */
static void switch_stack(void *save, const void *load) {
    const volatile array *old = &stack, *next = load;
    *(array *)save = (array){old->first, old->top, old->end};
    stack = (array){next->first, next->top, next->end};
}

static size_t bytes_held(void) {
    return (stack.end - stack.first) * sizeof(void *);
}

const arpool_plugin arpool_plugin_entry = {
    .abi = ARPOOL_PLUGIN_ABI,
    .name = "vector",
    .summary = "a growing array",
    .promises = ARPOOL_PROMISE_NEWEST_FIRST,
    .push = push,
    .autorelease = autorelease,
    .pop = pop,
    .thread_end = thread_end,
    .bytes_held = bytes_held,
    .drain_all = drain_all,
    .switch_stack = switch_stack,
    .stack_size = sizeof(array),
};
