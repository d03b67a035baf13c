/* What each thread keeps for its objects. The initial value is valid, so first use has no test. */
#pragma once

#include <arpool/detail/compiler.h>

/* Autorelease compares a pointer with the gate. That one comparison stands for four: null, tagged,
 * a dealloc is running (so the object may be dying), and a debug mode is on. */
#define ARPOOL_GATE_OPEN 0
#define ARPOOL_GATE_SHUT (INT64_MAX - 1)
#define ARPOOL_GATE_IN_DEALLOC INT64_MAX

/* Positive for a real object. The rotation makes the tag the sign. */
ARPOOL_INLINE int64_t arpool_rank(uintptr_t word) {
    return (int64_t)(word >> 1 | word << 63);
}

ARPOOL_INLINE bool arpool_is_object(const void *pointer) {
    return arpool_rank((uintptr_t)pointer) > 0;
}

/* A thread as the owner of biased objects. It outlives the thread while any of them is left. */
typedef struct arpool_owner {
    struct arpool_object *remote_list; /* released by other threads, for the owner to settle */
    struct arpool_object *taken;       /* from the remote list, and not yet settled */
    int64_t objects;                   /* that point here, as the owner counts them */
    int64_t objects_after_exit;        /* the same once the owner has ended; atomic */
    unsigned forks; /* behind the process's own count if a fork left the owner out */
} arpool_owner;

/* Freed objects of one size, linked through their first word. */
typedef struct {
    void *first;
    size_t room;
} arpool_cache_bin;

enum { ARPOOL_CACHE_STEP = 8, ARPOOL_CACHE_LARGEST = 128 };

typedef struct {
    long long gate; /* no slot has this type, so a loop of autoreleases loads it once */
    arpool_owner *owner;
    arpool_cache_bin cache[ARPOOL_CACHE_LARGEST / ARPOOL_CACHE_STEP + 1];
} arpool_thread_state;

ARPOOL_API ARPOOL_THREAD_LOCAL arpool_thread_state arpool_thread;

ARPOOL_INLINE bool arpool_has_remote_releases(void) {
    arpool_owner *owner = arpool_thread.owner;
    return ARPOOL_UNLIKELY(owner) && __atomic_load_n(&owner->remote_list, __ATOMIC_RELAXED);
}

/* A size that is not cached gets the first bin, which never has room. A struct that begins with an
 * arpool_object has a multiple of the step as its size. */
ARPOOL_INLINE arpool_cache_bin *arpool_cache_bin_for(size_t size) {
    bool cached = size <= ARPOOL_CACHE_LARGEST && size % ARPOOL_CACHE_STEP == 0;
    return &arpool_thread.cache[cached ? size / ARPOOL_CACHE_STEP : 0];
}

/* Work for the end of a thread. Keep the hook in thread-local storage. */
typedef struct arpool_exit_hook {
    void (*run)(struct arpool_exit_hook *self);
    struct arpool_exit_hook *next;
    bool armed;
} arpool_exit_hook;

/* Runs the hook once when this thread ends, newest first. A hook may be armed again meanwhile. */
ARPOOL_API void arpool_at_thread_exit(arpool_exit_hook *hook);
