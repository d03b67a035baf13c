/* What the tests of the nursery share. */
#pragma once

#include "tests/pools/support/fixtures.h"
#include "tests/support/filled.h"
#include "tests/threads/support.h"

enum { MEGABYTE = 1 << 20 };

/* This many bytes of objects, each counted in `deaths` when it dies. */
filled *chain_new(size_t bytes, size_t size, arpool_counting counting);

/* For on_new_thread. The first takes a pointer to a chain_order. */
typedef struct {
    size_t bytes, size;
    arpool_counting counting;
} chain_order;

void *make_chain(void *order);
void *release_chain(void *chain);

/* Makes a chain on a thread that then sleeps for good. */
filled *chain_from_sleeper(chain_order order);

/* The bytes of all slabs that chain_new has ever had an object from. Unlike resident memory, it is
 * the same under a sanitizer or an emulator. */
size_t footprint(void);

static inline bool is_in_nursery(const void *object) {
    return ((const arpool_object *)object)->isa & ARPOOL_ISA_NURSERY;
}
