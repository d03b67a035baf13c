/* Transactions: the pool's idea applied to changes. Each thread or fiber has a stack of them, which
 * setting a layer's property reaches without being handed it. */
#pragma once

#include <arpool/object.h>

typedef enum {
    ARPOOL_LAYER_X,
    ARPOOL_LAYER_Y,
    ARPOOL_LAYER_WIDTH,
    ARPOOL_LAYER_HEIGHT,
    ARPOOL_LAYER_OPACITY,
    ARPOOL_LAYER_PROPERTIES /* how many there are */
} arpool_property;

/* An object, for one thread at a time. Its fields are the library's. It needs no set-up or dealloc,
 * so a struct of any class can begin with one. */
typedef struct {
    arpool_object base;
    double committed[ARPOOL_LAYER_PROPERTIES];
    const void *changed_by; /* the stack that last recorded a change, */
    size_t change;          /* and where */
} arpool_layer;

/* With a count of 1, and every property 0. */
ARPOOL_API arpool_layer *arpool_layer_new(void);

/* Records the change, and keeps the layer alive until it is committed. With no transaction open,
 * starts an implicit one. */
ARPOOL_API void arpool_layer_set(arpool_layer *layer, arpool_property property, double value);

/* The committed value. */
ARPOOL_API double arpool_layer_get(const arpool_layer *layer, arpool_property property);

ARPOOL_API void arpool_transaction_begin(void);

/* Changes become visible when the outermost transaction commits, which may be an implicit one.
 * Without a begin to match, stops the program. */
ARPOOL_API void arpool_transaction_commit(void);

/* Commits the implicit transaction, unless an explicit one is open inside it. The run loop and the
 * worker queue do this for you. */
ARPOOL_API void arpool_transaction_flush(void);

/* Whether a flush would commit anything. */
ARPOOL_API bool arpool_transaction_needs_flush(void);
