/* From addresses in a recorded program to numbers: of its live objects, or of pending entries. */
#pragma once

#include "harness/trace/array.h"

#include <stdint.h>

#define NO_OBJECT UINT32_MAX

typedef struct {
    uintptr_t address; /* 0 if the number is not in the map */
    uint32_t next;     /* in the same bucket */
} address_entry;

typedef struct {
    ARRAY(address_entry) entries; /* by number */
    uint32_t *buckets;
    size_t bucket_count; /* a power of two */
} address_map;

address_map addresses_new(void);
void addresses_free(address_map *self);

/* NO_OBJECT if there is none. Of numbers that share an address and were added in rising order, the
 * highest. */
uint32_t addresses_find(const address_map *self, uintptr_t address);

/* The number is not in the map, and is at most one above all that ever were. An address of 0 is
 * never found. */
void addresses_add(address_map *self, uintptr_t address, uint32_t number);

/* Does nothing if it is not there. */
void addresses_remove(address_map *self, uint32_t number);
