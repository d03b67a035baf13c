#include "harness/sample/scatter.h"

#include "workloads/support/objects.h"

GPtrArray *scatter_heap(guint32 layout) {
    GPtrArray *blocks = g_ptr_array_new_with_free_func(free);
    uint64_t random = layout;
    for (size_t size = 16; layout && size <= 2 * WORKLOAD_PAGE; size += MAX(16, size / 64 * 16))
        for (uint64_t count = workload_random(&random) % (WORKLOAD_PAGE / size + 2); count; count--)
            g_ptr_array_add(blocks, malloc(size));
    return blocks;
}
