/* The allocator under test. poolbench links none: a sample's process has it preloaded. */
#pragma once

#include "harness/model/setup.h"

#include <stdint.h>

/* Fails the sample unless objects, and all of malloc's family, come from where they should. */
void allocator_verify(const setup *self);

/* Gives back to the system what is free in the heap and in the calling thread's cache. */
void allocator_purge(void);

/* The calling thread's running totals. Both are null unless the allocator is jemalloc alone: its
 * counters cannot see the nursery's objects. */
typedef struct {
    const uint64_t *allocated, *freed;
} heap_meter;

heap_meter heap_meter_of_thread(void);
