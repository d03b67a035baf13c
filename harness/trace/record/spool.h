/* The shared memory through which recorded programs hand their calls to poolbench, which turns them
 * into a trace as they come. A call is safe there from the moment it is made, so a crash, _exit or
 * exec loses nothing.
 *
 * Each process fills a ring of its own, and maps only that and the header. Its threads share the
 * ring, which puts their calls in one order: objects cross threads. */
#pragma once

#include <linux/futex.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <sys/syscall.h>
#include <unistd.h>

#define SPOOL_VARIABLE "POOLBENCH_SPOOL" /* the path to open */
#define SPOOL_MAGIC UINT64_C(0x326c6f6f70537261)

/* Each with what its address is. */
typedef enum {
    CALL_PUSH,         /* token */
    CALL_POP,          /* token; a drain begins */
    CALL_EMPTY,        /* token; a drain begins, and the pool outlives it */
    CALL_DRAINED,      /* token; the pop or the emptying has returned */
    CALL_AUTORELEASE,  /* object */
    CALL_RETURN,       /* object; an autorelease that a claim may cancel */
    CALL_CLAIM,        /* object */
    CALL_THREAD_END,   /* from here on the runtime may drain pools unseen */
    CALL_BIRTH,        /* object; the call also has its size */
    CALL_RETAIN,       /* object */
    CALL_RELEASE,      /* object, which has other references */
    CALL_LAST_RELEASE, /* object; its dealloc begins */
    CALL_RELEASED,     /* object; that release has returned */
    CALL_FREE,         /* object, whose last release was not seen */
    CALL_KINDS
} call_kind;

/* A call's tag is its stream, its kind, and a bit that tells this lap of the ring from the last.
 * A stream is one thread's calls to one runtime. They are numbered from 1. */
enum { TAG_KIND_SHIFT = 1, TAG_STREAM_SHIFT = 5, TAG_KINDS = 16 };

typedef struct {
    uint64_t address;
    uint32_t size;
    _Atomic uint32_t tag; /* stored last, with release */
} spool_call;

enum {
    RING_CALLS = 32768, /* 512 KiB */
    SPOOL_RINGS = 64,
    SPOOL_ALIGNMENT = 65536, /* a multiple of any page size */
    SPOOL_NAME = 32,
};

static inline uint32_t lap_bit(uint64_t position) {
    return ~(position / RING_CALLS) & 1;
}

/* A process locks its ring's first byte in the file. The lock lasts as long as the mapping, so it
 * tells poolbench when the process has ended or run another program. */
typedef struct {
    _Alignas(SPOOL_ALIGNMENT) _Atomic uint32_t calls_taken; /* by poolbench; wraps round */
    _Atomic uint64_t cpu_nanoseconds;
    int32_t process;
    char program[SPOOL_NAME];
    char runtime[SPOOL_NAME], allocator[SPOOL_NAME]; /* their libraries' file names */
    _Alignas(4096) spool_call calls[RING_CALLS];
} spool_ring;

/* What keeps a process from being recorded. */
typedef enum {
    OBSTACLE_ENVIRONMENT,
    OBSTACLE_USER,
    OBSTACLE_NO_RING,
    OBSTACLE_NOT_LOADED, /* counted when a program is started, and taken back when it loads us */
    OBSTACLE_COUNT
} obstacle;

/* Besides these, a ring's state is its place in the order in which rings came into use. */
enum { RING_FREE, RING_CLAIMED, RING_FIRST_SERIAL };

typedef struct {
    uint64_t magic;
    pthread_mutex_t poolbench_lives; /* robust, and held by it */
    uid_t user;
    _Atomic uint32_t is_closed, bell, recorder_loaded, next_serial;
    _Atomic uint32_t ring_states[SPOOL_RINGS];
    struct {
        _Atomic int32_t count;
        char program[SPOOL_NAME]; /* the latest */
    } obstacles[OBSTACLE_COUNT];
} spool_header;

typedef struct {
    spool_header header;
    spool_ring rings[SPOOL_RINGS];
} spool;

/* Sleeps until woken, or for 20 ms, unless the word has changed from `seen`. */
static inline void spool_wait(_Atomic uint32_t *word, uint32_t seen) {
    syscall(SYS_futex, word, FUTEX_WAIT, seen, &(struct timespec){.tv_nsec = 20000000});
}

static inline void spool_wake(_Atomic uint32_t *word) {
    syscall(SYS_futex, word, FUTEX_WAKE, INT32_MAX);
}

/* Has poolbench look at the rings. */
static inline void spool_ring_bell(spool_header *header) {
    header->bell++;
    spool_wake(&header->bell);
}
