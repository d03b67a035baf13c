/* Objects that report their deaths, and what else the tests of a pool share. */
#pragma once

#include "tests/pools/support/isolated.h"

#include <arpool/foreign.h>

#include <limits.h>

#ifdef __cplusplus
extern "C" {
#endif

/* How often a thread runs its key destructors. */
#ifdef __SANITIZE_THREAD__ /* which forgets the thread in the last round */
enum { KEY_ROUNDS = PTHREAD_DESTRUCTOR_ITERATIONS - 2 };
#else
enum { KEY_ROUNDS = PTHREAD_DESTRUCTOR_ITERATIONS };
#endif

typedef struct {
    arpool_object base;
    char letter;
    void (*on_dealloc)(void *self);
} item;

/* How many items have died, and the letters of those that had one, in order. */
extern size_t deaths;
extern char death_order[64];

item *item_new(char letter, void (*on_dealloc)(void *self));
void autorelease_items(size_t count);

/* `count`, or a few pages' worth for a pool that makes system calls for every entry. */
size_t affordable(size_t count);

/* What arpool_print writes. It lasts until the next call. */
const char *printed(void);
size_t occurrences(const char *text, const char *part);

size_t resident_bytes(void);

/* Leaves the process this much more, or skips the test where that cannot be done. */
void limit_address_space(size_t more_bytes);

/* Calls to the C library by this thread. A sanitizer needs those functions for itself. */
typedef struct {
    size_t allocations, protections, locks;
} call_counts;

extern __thread volatile call_counts calls; /* a compiler assumes that malloc leaves it alone */
void skip_if_sanitized(void);

#ifdef __cplusplus
}
#endif
