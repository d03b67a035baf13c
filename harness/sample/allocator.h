/* The allocator under test. poolbench links none: a sample's process has it preloaded. */
#pragma once

#include "harness/model/request.h"

/* jemalloc, except in a sanitizer build, which must keep malloc for itself. */
extern const allocator_kind standard_allocator;

/* Refuses one that this build cannot use. */
void allocator_require(allocator_kind kind);
const char *allocator_preload(allocator_kind kind);

/* In the sample: fails it unless malloc comes from where it should. */
void allocator_verify(allocator_kind kind);
void allocator_start_thread(allocator_kind kind);

/* The calling thread's running totals. Both are null unless the allocator is jemalloc. */
typedef struct {
    const uint64_t *allocated, *freed;
} heap_meter;

heap_meter heap_meter_of_thread(void);
