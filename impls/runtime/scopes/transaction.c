/* Nothing rolls back, so a nested commit has only to hand its changes to the transaction beneath.
 * The whole stack is therefore a depth and one list, with an entry for each changed layer. */
#include "runtime/scopes/turn.h"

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

/* One for each stack of pools that has used a transaction. */
typedef struct {
    struct arpool_transactions base;
    change_list list;
    size_t explicit_depth;
    size_t ended_by_turns; /* explicit ones whose own commit may yet come */
    bool implicit;         /* always the outermost */
} transactions;

static void commit_all_and_free(void);

static ARPOOL_COLD transactions *start_transactions(void) {
    transactions *open = calloc(1, sizeof *open);
    if (!open)
        arpool_fatal("out of memory for a transaction");
    open->base.end = commit_all_and_free;
    ARPOOL_THREAD->transactions = &open->base;
    arpool_end_stack_at_thread_exit();
    return open;
}

static transactions *current(void) {
    return (transactions *)ARPOOL_THREAD->transactions ?: start_transactions();
}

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
}

static change *change_for(change_list *list, arpool_layer *layer) {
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
    transactions *open = current();
    open->implicit |= !open->explicit_depth;
    change *pending = change_for(&open->list, layer);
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
static void commit_outermost(transactions *open) {
    change_list list = open->list;
    open->list = (change_list){0};
    open->implicit = false;
    for (size_t i = 0; i < list.length; i++)
        apply(&list.changes[i]);
    for (size_t i = 0; i < list.length; i++)
        arpool_release(list.changes[i].layer);

    if (open->list.changes || list.capacity > KEPT_CAPACITY)
        free(list.changes);
    else
        open->list = (change_list){list.changes, 0, list.capacity};
}

void arpool_transaction_begin(void) {
    current()->explicit_depth++;
}

void arpool_transaction_commit(void) {
    transactions *open = current();
    if (!open->explicit_depth && !open->ended_by_turns)
        arpool_fatal("commit without begin: this thread has no explicit transaction open");
    if (!open->explicit_depth)
        open->ended_by_turns--;
    else if (--open->explicit_depth == 0 && !open->implicit)
        commit_outermost(open);
}

bool arpool_transaction_needs_flush(void) {
    return ARPOOL_THREAD->transactions && current()->implicit && !current()->explicit_depth;
}

void arpool_transaction_flush(void) {
    while (arpool_transaction_needs_flush())
        commit_outermost(current());
}

size_t arpool_transaction_depth(void) {
    return current()->explicit_depth;
}

bool arpool_transaction_outlasts_turn(size_t outer_depth) {
    return current()->explicit_depth > outer_depth || arpool_transaction_needs_flush();
}

/* As pools left open are drained, transactions left open are committed. */
void arpool_transaction_end_turn(size_t outer_depth) {
    transactions *open = current();
    for (; open->explicit_depth > outer_depth; open->ended_by_turns++)
        arpool_transaction_commit();
    arpool_transaction_flush();
}

static void commit_all_and_free(void) {
    transactions *open = current();
    while (open->list.length) {
        open->explicit_depth = 0;
        commit_outermost(open);
    }
    free(open->list.changes);
    free(open);
    ARPOOL_THREAD->transactions = NULL;
}
