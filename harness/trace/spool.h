/* The shared memory in which a recorded program leaves its calls, for poolbench to turn into a
 * trace once it has ended. A call is safe there from the moment it is made, so a crash, _exit or
 * exec loses nothing. Each thread fills chunks of its own, and so takes no lock. */
#pragma once

#include <stdatomic.h>
#include <stdint.h>

#define SPOOL_VARIABLE "POOLBENCH_SPOOL" /* the path to open */
#define SPOOL_MAGIC UINT64_C(0x316c6f6f70537261)

/* A call is one word: an address, above three bits of kind. */
enum { CALL_KIND_BITS = 3 };

typedef enum {
    CALL_PUSH,        /* token */
    CALL_POP,         /* token; a drain begins */
    CALL_EMPTY,       /* token; a drain begins, and the pool outlives it */
    CALL_DRAINED,     /* token; the pop or the emptying has returned */
    CALL_AUTORELEASE, /* object */
    CALL_RETURN,      /* object; an autorelease that a claim may cancel */
    CALL_CLAIM,       /* object */
    CALL_THREAD_END,  /* from here on the runtime may drain pools unseen */
} call_kind;

enum { CHUNK_CALLS = 508, SPOOL_CHUNKS = 256 * 1024 }; /* 4 KiB and 1 GiB, used only as touched */

typedef struct {
    _Atomic uint32_t count; /* stored with release, for a reader that meets a process still alive */
    _Atomic uint32_t next;  /* how far on the same thread's next chunk is, or 0 */
    uint32_t is_first;      /* of its thread; only then are the next two set */
    int32_t process;
    char program[16];
    uint64_t calls[CHUNK_CALLS];
} spool_chunk;

typedef struct {
    uint64_t magic;
    _Atomic uint64_t chunks_wanted; /* above SPOOL_CHUNKS once the spool has overflowed */
    _Atomic uint32_t recorder_loaded;
    _Alignas(4096) spool_chunk chunks[SPOOL_CHUNKS];
} spool;
