/* One thread's pending entries of objects whose birth was not seen, as a stack that can be searched
 * by address.
 *
 * This is where their identity is decided. A pending entry keeps its object alive, so an address
 * met again while it is pending is the same object. Once a drain may have released it, the address
 * proves nothing, and counts as a new object. That holds for any runtime and any allocator. */
#pragma once

#include "harness/trace/record/addresses.h"

typedef struct {
    address_map numbers; /* an entry's number is its height in the stack */
    uint32_t count;
} pending_stack;

pending_stack pending_new(void);
void pending_free(pending_stack *self);

/* How many entries back the address was last added, or 0. */
uint32_t pending_distance(const pending_stack *self, uintptr_t address);

/* An address of 0 adds an entry that is never found. */
void pending_add(pending_stack *self, uintptr_t address);

/* The entries above the first `kept` stay in place, but are no longer found. */
void pending_forget(pending_stack *self, uint32_t kept);

void pending_remove(pending_stack *self, uint32_t kept);
