/* Memory for a pool's pages or chunks: segments of one size, made and freed in stack order. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    size_t index; /* in its stack */
    size_t size;
    bool aligned; /* to its size, which is then a power of two */
} segment;

/* For a pool that is free to choose. */
size_t segment_best_size(void);

/* `beneath` is the segment before it. Null if memory has run out. */
void *segment_new(segment which, void *beneath);
void segment_free(segment which, void *memory);

/* The bytes that were taken from malloc, the nursery or the kernel when it was made. */
size_t segment_cost(segment which);

/* Straight from the kernel, for munmap to free. Null if memory has run out. */
void *memory_map(size_t alignment, size_t size);

/* A stack's storage past this much is mapped, because malloc may keep all that a spike took. */
enum { MAPPED_FROM = 8 << 20 };
