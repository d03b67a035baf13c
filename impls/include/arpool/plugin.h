/* A pool as a table of functions: how poolbench takes anyone's pool, and how the parts of arpool
 * that work with every pool reach the one in use. Every function acts on the calling thread. */
#pragma once

#include <arpool/detail/prefix.h>
#include <arpool/object.h>

#define ARPOOL_PLUGIN_ABI 1

/* Optional behaviour. `poolbench check` holds a pool to the promises it makes. */
enum {
    ARPOOL_PROMISE_NEWEST_FIRST = 1 << 0, /* a pop releases in reverse order of autorelease */
    ARPOOL_PROMISE_THREAD_EXIT = 1 << 1,  /* what is pending when a thread ends is released */
    ARPOOL_PROMISE_BAD_TOKENS = 1 << 2, /* a popped, foreign or invented token stops the program */
    ARPOOL_PROMISE_STALE_TOKENS = 1 << 3,  /* so does one whose place a newer pool has taken */
    ARPOOL_PROMISE_BOUNDED_PAUSE = 1 << 4, /* with catch_up: no other call exceeds max_releases */
    ARPOOL_PROMISE_NO_STORAGE =
        1 << 5, /* with allocate: its own objects' first entries take none */
    ARPOOL_PROMISE_REUSES_MEMORY = 1 << 6, /* with allocate: that of dead objects */
};

typedef struct arpool_walker arpool_walker;

typedef struct arpool_plugin {
    unsigned abi;
    const char *name;
    void *(*push)(void);
    void (*autorelease)(void *object); /* never given a null, tagged or dying object */
    void (*pop)(void *token);          /* calls arpool_release(object) once per entry */

    /* The rest is optional. */
    const char *summary;
    unsigned promises;
    unsigned max_depth;  /* the deepest nesting it can take, if there is a limit */
    unsigned typical_ns; /* for a very slow pool: lets a suite leave out its largest scenarios */

    void (*process_start)(void); /* once, on the main thread, before any other thread starts */
    void (*thread_start)(void);  /* before a thread's first push */
    void (*thread_end)(void);    /* after its last pop */
    size_t (*bytes_held)(void);  /* the thread's pool storage, in use or spare */

    /* For `--impl NAME:SETTING=VALUE`, before first use. Returns what is wrong, or null. */
    const char *(*configure)(const char *setting, long value);

    /* The same as autorelease on each in turn. */
    void (*autorelease_all)(void *const *objects, size_t count);

    /* Has the pop call cleanup(pointer). Without it, the pair is autoreleased in an object. */
    void (*defer)(void *pointer, void (*cleanup)(void *));

    /* Return-value elision. `offer` is autorelease with a mark. `claim` removes the newest entry if
     * it is this object with that mark, and says whether it did. */
    void (*offer)(void *object);
    bool (*claim)(void *object);

    /* Ends all pools, releases everything pending and frees the storage. */
    void (*drain_all)(void);

    /* What arpool's own pools supply for inspection and the debug modes. */
    bool (*is_open)(void);
    void (*walk)(arpool_walker *walker);

    bool releases_at_once; /* not a pool but the floor, which is neither checked nor ranked */

    /* For fibers, with drain_all. Copies the thread's state to `save`, and takes on that in `load`,
     * which may come from another thread. Each has stack_size bytes, and all zero is empty. */
    void (*switch_stack)(void *save, const void *load);
    size_t stack_size;

    /* For a pool that releases later: its pop only makes entries due. This returns once all that is
     * due has been released, with what those deallocs autorelease. So must thread_end. */
    void (*catch_up)(void);
    unsigned max_releases;    /* in one push, autorelease or pop */
    bool uses_helper_threads; /* it releases on threads of its own, so it gets atomic counts only */

    /* For a region or an intrusive list: the memory of objects, which then each have a word for the
     * pool. It is aligned as malloc's, and is given back on the thread that asked for it. */
    void *(*allocate)(size_t size);
    void (*deallocate)(void *memory);

    void *reserved[1];
} arpool_plugin;

/* The pool's word in an object that it allocated, which starts as null. Null for any other object.
 */
ARPOOL_INLINE void **arpool_pool_word(void *object) {
    uintptr_t isa = __atomic_load_n(&((arpool_object *)object)->isa, __ATOMIC_RELAXED);
    return isa & ARPOOL_ISA_PREFIX && arpool_prefix_is_pools(object)
               ? &arpool_prefix_of(object)->word
               : NULL;
}

/* arpool_new_sized_counted, in the pool's memory if it has `allocate`. A biased or over-aligned
 * object is never the pool's. */
ARPOOL_INLINE void *arpool_new_in_pool(const arpool_plugin *pool, const arpool_class *cls,
                                       size_t size, arpool_counting counting) {
    if (ARPOOL_LIKELY(!pool->allocate) || counting == ARPOOL_BIASED ||
        cls->alignment > ARPOOL_MALLOC_ALIGNMENT)
        return arpool_new_inline(cls, size, counting);
    arpool_pool_prefix *prefix = arpool_size_suits(cls, size)
                                     ? (arpool_pool_prefix *)pool->allocate(sizeof *prefix + size)
                                     : NULL;
    if (ARPOOL_UNLIKELY(!prefix))
        arpool_creation_failed(cls, size);
    prefix->deallocate = (uintptr_t)pool->deallocate << ARPOOL_PREFIX_TAG_BITS | ARPOOL_PREFIX_TAG;
    prefix->word = NULL;
    return arpool_initialize(prefix + 1, size, (uintptr_t)cls | ARPOOL_ISA_PREFIX, counting);
}

/* The one symbol that a plug-in defines. */
ARPOOL_API const arpool_plugin arpool_plugin_entry;
