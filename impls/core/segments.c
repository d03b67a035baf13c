/* Neighbouring segments may be one allocation, a group, which its first segment makes and frees. */
#include "core/segments.h"

#include "core/pool.h"

#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    MAPPED_GROUP_BYTES = 1 << 20,
    ALIGNED_GROUP_BYTES = 64 << 10,
};

typedef struct {
    size_t position, length; /* in segments */
    bool mapped;
} group;

static size_t segments_in(size_t bytes, size_t size) {
    return bytes > size ? bytes / size : 1;
}

/* A malloc that keeps a header in front of each block, as glibc's does, wastes a whole page beside
 * each aligned one. Others waste nothing, and are faster with single pages than with groups. */
static bool malloc_leaves_gaps(void) {
    enum { UNKNOWN, NO, YES, PAGE = 4096 };
    static int answer; /* atomic; every thread finds the same */
    int known = __atomic_load_n(&answer, __ATOMIC_RELAXED);
    if (known == UNKNOWN) {
        void *page = allocated(memory_aligned(PAGE, PAGE), "a pool page");
        known = malloc_usable_size(page) > PAGE ? YES : NO;
        __atomic_store_n(&answer, known, __ATOMIC_RELAXED);
        free(page);
    }
    return known == YES;
}

static group group_of(segment which) {
    const group alone = {0, 1, false};
    if (which.index * which.size < ALIGNED_GROUP_BYTES || (debug_modes & DEBUG_PAGE_PER_POOL))
        return alone;
    size_t first_mapped = MAPPED_FROM / which.size;
    if (which.index >= first_mapped) {
        size_t length = segments_in(MAPPED_GROUP_BYTES, which.size);
        return (group){(which.index - first_mapped) % length, length, true};
    }
    size_t length = segments_in(ALIGNED_GROUP_BYTES, which.size);
    return which.aligned && malloc_leaves_gaps() ? (group){which.index % length, length, false}
                                                 : alone;
}

void *memory_map(size_t alignment, size_t size) {
    size_t page = (size_t)getpagesize(), slack = alignment > page ? alignment - page : 0;
    char *start =
        mmap(NULL, size + slack, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED)
        return NULL;
    size_t before = slack - ((uintptr_t)start + slack) % alignment;
    if (before)
        munmap(start, before);
    if (slack - before)
        munmap(start + before + size, slack - before);
    return start + before;
}

void *segment_new(segment which, void *beneath) {
    group its = group_of(which);
    size_t bytes = its.length * which.size;
    if (its.position)
        return (char *)beneath + which.size;
    if (its.mapped)
        return memory_map(which.aligned ? which.size : 1, bytes);
    return which.aligned ? memory_aligned(which.size, bytes) : malloc(bytes);
}

void segment_free(segment which, void *memory) {
    group its = group_of(which);
    if (its.position)
        return;
    if (its.mapped)
        munmap(memory, its.length * which.size);
    else
        free(memory);
}

size_t segment_cost(segment which) {
    group its = group_of(which);
    return its.position ? 0 : its.length * which.size;
}
