/* What each thread keeps for its objects. The initial value is valid, so first use has no test. */
#pragma once

#include <arpool/detail/tls.h>

/* Autorelease compares a pointer with the gate. That one comparison stands for four: null, tagged,
 * a dealloc is running (so the object may be dying), and a debug mode is on. */
#define ARPOOL_GATE_OPEN 0
#define ARPOOL_GATE_SHUT (INT64_MAX - (INT64_C(1) << 48))
#define ARPOOL_GATE_IN_DEALLOC INT64_MAX /* less one for each autorelease that it has made */

/* Positive for a real object. The rotation makes the tag the sign. */
ARPOOL_INLINE int64_t arpool_rank(uintptr_t word) {
    return (int64_t)(word >> 1 | word << 63);
}

ARPOOL_INLINE bool arpool_is_object(const void *pointer) {
    return arpool_rank((uintptr_t)pointer) > 0;
}

/* A thread as the owner of biased objects. It outlives the thread while any of them is left. */
typedef struct arpool_owner {
    struct arpool_side_record *remote_list; /* released by other threads, for the owner to settle */
    struct arpool_side_record *taken;       /* from the remote list, and not yet settled */
    int64_t settled;                        /* and so no longer pointing here */
    int64_t objects_after_exit;             /* that point here once the owner has ended; atomic */
    unsigned forks; /* behind the process's own count if a fork left the owner out */
} arpool_owner;

/* The start of what the transactions keep. `end` commits them, and frees and clears the state. */
struct arpool_transactions {
    void (*end)(void);
};

#define ARPOOL_LEVELS_NOT_SET (INT32_MIN / 2)

/* The gate, the levels, the destruction and the transactions go with a fiber's stack of pools. */
typedef struct {
    long long gate;  /* no slot has this type, so a loop of autoreleases loads it once */
    int fast_levels; /* how many more deallocs may nest on the fast path */
    struct arpool_destruction *destruction;
    struct arpool_transactions *transactions;

    struct arpool_heap *heap;
    size_t nursery_largest; /* 0 once this thread has found the nursery turned off */

    arpool_owner *owner;
    uint64_t bias;          /* the count word of a biased object that it has just made */
    int64_t biased_objects; /* that point at `owner`, or did until it settled them */
} arpool_thread_state;

/* Rename it when inline code of the last release would misread this or an object. That code then
 * fails to load, where it would have corrupted memory. */
ARPOOL_DECLARE_TLS(arpool_thread_state, arpool_this_thread);
#define ARPOOL_THREAD ARPOOL_TLS(arpool_this_thread)

ARPOOL_INLINE bool arpool_has_remote_releases(void) {
    arpool_owner *owner = ARPOOL_THREAD->owner;
    return ARPOOL_UNLIKELY(owner) && __atomic_load_n(&owner->remote_list, __ATOMIC_RELAXED);
}

/* How many forks lie between the first process and this one. */
ARPOOL_API unsigned arpool_forks;

/* Work for the end of a thread. Keep the hook in thread-local storage. */
typedef struct arpool_exit_hook {
    void (*run)(struct arpool_exit_hook *self);
    struct arpool_exit_hook *next;
    bool armed;
} arpool_exit_hook;

/* Runs the hook once when this thread ends, newest first. A hook may be armed again meanwhile. */
ARPOOL_API void arpool_at_thread_exit(arpool_exit_hook *hook);

/* Arms the hook that ends the thread's transactions, drains its pools and frees their state. */
ARPOOL_API void arpool_end_stack_at_thread_exit(void);
