/* A malloc family without aligned_alloc, which stops when it is given another allocator's block. */
#include <stdlib.h>
#include <string.h>

static _Alignas(16) char arena[1 << 28];
static size_t used;

void *memalign(size_t alignment, size_t size) {
    alignment = alignment < 16 ? 16 : alignment;
    char *start = arena + __atomic_fetch_add(&used, size + alignment + 16, __ATOMIC_RELAXED) + 16;
    start += -(size_t)start % alignment;
    if (start + size > arena + sizeof arena)
        return NULL;
    ((size_t *)start)[-1] = size;
    return start;
}

int posix_memalign(void **memory, size_t alignment, size_t size) {
    return !(*memory = memalign(alignment, size));
}

void *malloc(size_t size) {
    return memalign(1, size);
}

void *calloc(size_t count, size_t size) {
    return memalign(1, count * size); /* nothing is ever reused */
}

void *realloc(void *old, size_t size) {
    size_t old_size = old ? ((size_t *)old)[-1] : 0;
    void *moved = memalign(1, size);
    return old && moved ? memcpy(moved, old, old_size < size ? old_size : size) : moved;
}

void free(void *memory) {
    if (memory && (size_t)((char *)memory - arena) >= sizeof arena)
        abort();
}
