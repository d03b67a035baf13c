/* flat's storage: a stack of chunks that never move, with at most one spare.
 *
 * Chunks are small enough for the allocator to keep at hand, so a big pool costs no system call or
 * page fault the second time. Those of a huge one are mapped, and go back to the system as it
 * drains.
 */
#pragma once

#include "core/pool.h"

#include <arpool/pools/flat.h>

typedef struct arpool_flat_chunk {
    struct arpool_flat_chunk *beneath;
    uintptr_t *cursor_beneath; /* where the chunk beneath was left */
    uintptr_t *end;
    size_t slots_beneath;
    uint32_t index;
    bool entered_early;
    uintptr_t sentinel; /* ARPOOL_FLAT_SENTINEL */
    uintptr_t slots[];
} chunk;

enum {
    TOKEN_DEBUG = 1 << 3, /* on the caller's copy under a debug mode, to take its pop slow */
    TOKEN_NEVER = 1 << 4, /* on none that a push returns */
    TOKEN_STACK_SHIFT = 5,
};

#define SERIAL_BITS (~(ARPOOL_FLAT_SERIAL_STEP - 1))
#define STACK_BITS ((ARPOOL_FLAT_SERIAL_STEP - 1) >> TOKEN_STACK_SHIFT << TOKEN_STACK_SHIFT)

/* Serial numbers start where no address is, so that a write through a token faults. */
#define SERIAL_ZERO (UINT64_C(0x4180) << 48)

/* The top of a stack that has no pool: a boundary that no program would invent. */
#define NO_POOL (UINT64_C(0x5eedf1a7c0ffee00) | TOKEN_NEVER | TOKEN_DEBUG | ARPOOL_FLAT_BOUNDARY)

static inline chunk *chunk_hot(void) {
    return ARPOOL_FLAT->hot;
}

void chunk_step_up(void);

/* For a pop that ends within NEAR_EDGE bytes of a chunk's end. Moves to the spare, so that a cycle
 * of small pools does not cross the edge twice each time. */
enum { NEAR_EDGE = 512 };
ARPOOL_COLD void chunk_step_up_early(void);

/* Leaves the hot chunk, which is empty. False if it is the first. */
bool chunk_step_down(void);

/* Returns the cursor, with room for `slots` more. */
uintptr_t *chunks_make_room(size_t slots);

size_t chunks_slots_in_use(void);
size_t chunks_bytes_held(void);
void chunks_free_all(void);
void chunks_switch(void *save, const void *load);

/* A place in the stack, for reading downwards. */
typedef struct {
    const chunk *chunk;
    const uintptr_t *cursor;
} chunk_reader;

chunk_reader chunks_read(void);

/* The top slot of the next entry or sentinel, or null at the bottom. */
const uintptr_t *chunks_read_next(chunk_reader *reader);

/* Drains and ends every pool down to a live one. NO_POOL drains the entries beneath all pools too.
 */
void flat_drain_through(void *token);

/* After user code changed the top pool. Stops the program unless `pool` is still open. */
ARPOOL_COLD void flat_require_open(uintptr_t pool);

/* The cleanup that lies under a run of foreign objects, if another runtime's are beneath. */
void flat_restore_release(void *release);
