/* Nothing rolls back, so a nested commit has only to hand its changes to the transaction beneath.
 * The whole stack is therefore a depth and one list, with an entry for each changed layer. */
#include <arpool/transaction.h>

enum { FIRST_CAPACITY = 16, KEPT_CAPACITY = 1024 };

typedef struct {
    arpool_layer *layer; /* retained */
    unsigned properties; /* a bit for each value that was set */
    double values[ARPOOL_LAYER_PROPERTIES];
} change;

typedef struct {
    change *changes;
    size_t length, capacity;
} change_list;

static void commit_at_exit(arpool_exit_hook *hook);

static ARPOOL_THREAD_LOCAL struct {
    change_list list;
    size_t explicit_depth;
    bool implicit; /* always the outermost */
    arpool_exit_hook exit_hook;
} open = {.exit_hook = {.run = commit_at_exit}};

arpool_layer *arpool_layer_new(void) {
    static const arpool_class layer_class = {.name = "layer", .size = sizeof(arpool_layer)};
    return arpool_new(&layer_class);
}

static void require_property(const arpool_layer *layer, arpool_property property) {
    if (ARPOOL_UNLIKELY(!arpool_is_object(layer)))
        arpool_fatal("%p is not a layer", (void *)layer);
    if (ARPOOL_UNLIKELY((unsigned)property >= ARPOOL_LAYER_PROPERTIES))
        arpool_fatal("a layer has no property %d", (int)property);
}

double arpool_layer_get(const arpool_layer *layer, arpool_property property) {
    require_property(layer, property);
    return layer->committed[property];
}

static ARPOOL_COLD void grow(change_list *list) {
    list->capacity = list->capacity ? 2 * list->capacity : FIRST_CAPACITY;
    list->changes = reallocarray(list->changes, list->capacity, sizeof *list->changes);
    if (!list->changes)
        arpool_fatal("out of memory for a transaction");
    arpool_at_thread_exit(&open.exit_hook);
}

static change *change_for(arpool_layer *layer) {
    change_list *list = &open.list;
    if (layer->changed_by == list && layer->change < list->length &&
        list->changes[layer->change].layer == layer)
        return &list->changes[layer->change];
    if (list->length == list->capacity)
        grow(list);
    layer->changed_by = list;
    layer->change = list->length++;
    change *added = &list->changes[layer->change];
    added->layer = arpool_retain(layer);
    added->properties = 0;
    return added;
}

void arpool_layer_set(arpool_layer *layer, arpool_property property, double value) {
    require_property(layer, property);
    if (arpool_refs(&layer->base) & ARPOOL_REFS_DYING)
        return; /* nothing can keep it alive until the commit */
    open.implicit |= !open.explicit_depth;
    change *pending = change_for(layer);
    pending->properties |= 1U << property;
    pending->values[property] = value;
}

static void apply(const change *pending) {
    for (unsigned left = pending->properties; left; left &= left - 1) {
        int property = __builtin_ctz(left);
        pending->layer->committed[property] = pending->values[property];
    }
}

/* A dealloc sees every change made, and may start transactions of its own on a fresh list. */
static void commit_outermost(void) {
    change_list list = open.list;
    open.list = (change_list){0};
    open.implicit = false;
    for (size_t i = 0; i < list.length; i++)
        apply(&list.changes[i]);
    for (size_t i = 0; i < list.length; i++)
        arpool_release(list.changes[i].layer);

    if (open.list.changes || list.capacity > KEPT_CAPACITY)
        free(list.changes);
    else
        open.list = (change_list){list.changes, 0, list.capacity};
}

void arpool_transaction_begin(void) {
    open.explicit_depth++;
}

void arpool_transaction_commit(void) {
    if (!open.explicit_depth)
        arpool_fatal("commit without begin: this thread has no explicit transaction open");
    if (--open.explicit_depth == 0 && !open.implicit)
        commit_outermost();
}

bool arpool_transaction_needs_flush(void) {
    return open.implicit && !open.explicit_depth;
}

void arpool_transaction_flush(void) {
    while (arpool_transaction_needs_flush())
        commit_outermost();
}

/* As pools left open are drained, transactions left open are committed. */
static void commit_at_exit(arpool_exit_hook *hook) {
    (void)hook;
    while (open.list.length) {
        open.explicit_depth = 0;
        commit_outermost();
    }
    free(open.list.changes);
    open.list = (change_list){0};
}
