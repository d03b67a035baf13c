/* flat's storage: a stack of chunks that never move, with at most one spare.
 *
 * Chunks come from malloc and are small enough for its thread cache. So a big pool costs no system
 * call or page fault the second time, and what a spike took goes back as it drains.
 */
#pragma once

#include "core/pool.h"

#include <arpool/pools/flat.h>

typedef struct arpool_flat_chunk {
    struct arpool_flat_chunk *beneath;
    uintptr_t *cursor_beneath; /* where the chunk beneath was left */
    uintptr_t *end;
    size_t slots_beneath;
    uintptr_t sentinel; /* ARPOOL_FLAT_SENTINEL */
    uintptr_t slots[];
} chunk;

/* A token's flags. Either makes it differ from the thread's top, and so takes the pop slow. */
enum {
    TOKEN_DRAINING = 1 << 3, /* on the thread's copy, while its pool is being drained */
    TOKEN_DEBUG = 1 << 4,    /* on the caller's copy, under a debug mode */
    TOKEN_THREAD_SHIFT = 5,
};

#define SERIAL_BITS (~(ARPOOL_FLAT_SERIAL_STEP - 1))
#define THREAD_BITS ((ARPOOL_FLAT_SERIAL_STEP - 1) >> TOKEN_THREAD_SHIFT << TOKEN_THREAD_SHIFT)

/* Serial numbers start where no address is, so that a write through a token faults. */
#define SERIAL_ZERO (UINT64_C(0x4180) << 48)

/* The top of a thread that has no pool: a boundary that no push returns or program would invent. */
#define NO_POOL (UINT64_C(0x5eedf1a7c0ffee00) | TOKEN_DRAINING | TOKEN_DEBUG | ARPOOL_FLAT_BOUNDARY)

static inline bool same_pool(uintptr_t a, uintptr_t b) {
    return ((a ^ b) & ~(uintptr_t)(TOKEN_DRAINING | TOKEN_DEBUG)) == 0;
}

static inline chunk *chunk_hot(void) {
    return arpool_flat_thread.hot;
}

void chunk_step_up(void);

/* Leaves the hot chunk, which is empty. False if it is the first. */
bool chunk_step_down(void);

/* Returns the cursor, with room for `slots` more. */
uintptr_t *chunks_make_room(size_t slots);

size_t chunks_slots_in_use(void);
size_t chunks_bytes_held(void);
void chunks_free_all(void);

/* A place in the stack, for reading downwards. */
typedef struct {
    const chunk *chunk;
    const uintptr_t *cursor;
} chunk_reader;

chunk_reader chunks_read(void);

/* The top slot of the next entry or sentinel, or null at the bottom. */
const uintptr_t *chunks_read_next(chunk_reader *reader);

void flat_drain_all(void);
