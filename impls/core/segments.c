/* Neighbouring segments may be one allocation, a group, which its first segment makes and frees. */
#include "core/segments.h"

#include "core/nursery/nursery.h"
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
    enum { FROM_MALLOC, FROM_NURSERY, FROM_KERNEL } source;
} group;

static size_t segments_in(size_t bytes, size_t size) {
    return bytes > size ? bytes / size : 1;
}

/* The first answer to a question stands, so that a segment is freed as it was made. */
static bool remembered(int *answer, bool (*question)(void)) {
    enum { UNKNOWN, NO, YES };
    int known = __atomic_load_n(answer, __ATOMIC_RELAXED);
    if (known == UNKNOWN) {
        int found = question() ? YES : NO;
        if (__atomic_compare_exchange_n(answer, &known, found, false, __ATOMIC_RELAXED,
                                        __ATOMIC_RELAXED))
            known = found;
    }
    return known == YES;
}

/* A malloc that keeps a header in front of each block, as glibc's does, wastes a whole page beside
 * each aligned one. Others waste nothing, and are faster with single pages than with groups. */
static bool malloc_leaves_gaps(void) {
    enum { PAGE = 4096 };
    void *page = allocated(memory_aligned(PAGE, PAGE), "a pool page");
    bool is_larger = malloc_usable_size(page) > PAGE;
    free(page);
    return is_larger;
}

/* With no objects in its heap, glibc's malloc would shrink that at the pop of every large pool. */
static bool uses_slabs(void) {
    static int answer;
    return remembered(&answer, arpool_uses_nursery);
}

/* 12 KiB is the largest size whose slabs jemalloc reuses as they are. It merges larger ones when
 * they are freed, and the next spike then pays for fresh pages. */
size_t segment_best_size(void) {
    return uses_slabs() ? ARPOOL_SLAB_BYTES : 12 << 10;
}

static group group_of(segment which) {
    static int leaves_gaps;
    const group alone = {0, 1, FROM_MALLOC};
    size_t beneath = which.index * which.size;
    if (beneath < ARPOOL_SLAB_BYTES || (debug_modes & DEBUG_PAGE_PER_POOL))
        return alone;
    if (beneath + which.size > MAPPED_FROM) {
        size_t length = segments_in(MAPPED_GROUP_BYTES, which.size);
        return (group){(which.index - MAPPED_FROM / which.size) % length, length, FROM_KERNEL};
    }
    if (which.size <= ARPOOL_SLAB_BYTES && uses_slabs()) {
        size_t length = segments_in(ARPOOL_SLAB_BYTES, which.size);
        return (group){which.index % length, length, FROM_NURSERY};
    }
    if (beneath < ALIGNED_GROUP_BYTES || !which.aligned ||
        !remembered(&leaves_gaps, malloc_leaves_gaps))
        return alone;
    size_t length = segments_in(ALIGNED_GROUP_BYTES, which.size);
    return (group){which.index % length, length, FROM_MALLOC};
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
    if (its.source == FROM_NURSERY)
        return nursery_borrow_slab();
    if (its.source == FROM_KERNEL)
        return memory_map(which.aligned ? which.size : 1, bytes);
    return which.aligned ? memory_aligned(which.size, bytes) : malloc(bytes);
}

void segment_free(segment which, void *memory) {
    group its = group_of(which);
    if (its.position)
        return;
    if (its.source == FROM_NURSERY)
        nursery_return_slab(memory);
    else if (its.source == FROM_KERNEL)
        munmap(memory, its.length * which.size);
    else
        free(memory);
}

size_t segment_cost(segment which) {
    group its = group_of(which);
    return its.position ? 0 : its.length * which.size;
}
