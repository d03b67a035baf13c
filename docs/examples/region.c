/* A pool that allocates its objects by moving a cursor through a block. A block counts its live
 * objects and is used again once all have died, so one survivor keeps a whole block. */
#include <arpool/plugin.h>

enum { BLOCK_BYTES = 32768, ALIGNMENT = ARPOOL_MALLOC_ALIGNMENT };

/* Aligned to BLOCK_BYTES, so that rounding an object's address down finds it. */
typedef struct {
    size_t live;
    _Alignas(ALIGNMENT) char memory[];
} block;

static _Thread_local block *current, *spare;
static _Thread_local size_t used = BLOCK_BYTES; /* of the current block's memory */
static _Thread_local void **entries;
static _Thread_local size_t length, capacity;

static block *block_new(size_t bytes) {
    void *memory;
    if (posix_memalign(&memory, BLOCK_BYTES, bytes) != 0)
        arpool_fatal("out of memory for a region");
    *(block *)memory = (block){0};
    return memory;
}

static __attribute__((noinline)) void *allocate_in_new_block(size_t size) {
    if (size > BLOCK_BYTES / 4) { /* a block to itself */
        block *own = block_new(sizeof(block) + (size > BLOCK_BYTES ? size : BLOCK_BYTES));
        own->live = 1;
        return own->memory;
    }
    current = spare ? spare : block_new(BLOCK_BYTES);
    spare = NULL;
    current->live = 1;
    used = size;
    return current->memory;
}

static void *allocate(size_t size) {
    size = (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (ARPOOL_UNLIKELY(used + size > BLOCK_BYTES - sizeof(block)))
        return allocate_in_new_block(size);
    current->live++;
    used += size;
    return current->memory + used - size;
}

static void deallocate(void *memory) {
    block *home = (block *)((uintptr_t)memory & -(uintptr_t)BLOCK_BYTES);
    if (--home->live)
        return;
    if (home == current) {
        used = 0;
    } else {
        free(spare);
        spare = home;
    }
}

static void *push(void) {
    return (void *)length;
}

static void autorelease(void *object) {
    if (ARPOOL_UNLIKELY(length == capacity)) {
        capacity = capacity ? 2 * capacity : 512;
        entries = realloc(entries, capacity * sizeof *entries);
        if (!entries)
            arpool_fatal("out of memory for a region");
    }
    entries[length++] = object;
}

static void pop(void *token) {
    while (length > (size_t)token)
        arpool_release(entries[--length]);
}

static void thread_end(void) {
    if (current && !current->live)
        free(current);
    free(spare);
    free(entries);
    current = spare = NULL;
    entries = NULL;
    capacity = 0;
    used = BLOCK_BYTES;
}

const arpool_plugin arpool_plugin_entry = {
    .abi = ARPOOL_PLUGIN_ABI,
    .name = "region",
    .promises = ARPOOL_PROMISE_NEWEST_FIRST | ARPOOL_PROMISE_REUSES_MEMORY,
    .push = push,
    .autorelease = autorelease,
    .pop = pop,
    .thread_end = thread_end,
    .allocate = allocate,
    .deallocate = deallocate,
};
