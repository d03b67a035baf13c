/* The allocator under test. poolbench links none: a sample's process has it preloaded. */
#pragma once

#include "harness/model/setup.h"

#include <stdint.h>

/* Fails the sample unless all of malloc's family comes from where it should. */
void allocator_verify(const setup *self);

/* For arpool_cache_objects. */
size_t allocator_cached_objects(const setup *self);

/* The calling thread's running totals. Both are null unless the allocator is jemalloc. */
typedef struct {
    const uint64_t *allocated, *freed;
} heap_meter;

heap_meter heap_meter_of_thread(void);
