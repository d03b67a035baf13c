#include "workloads/support/binding.h"
#include "workloads/support/objects.h"

WORKLOAD_TIMED uint64_t bare_malloc_run(void *state, workload_task *task, uint64_t iterations) {
    void **blocks = *(void ***)state;
    long size = task->param[0];
    uint64_t freed = 0;
    for (uint64_t i = 0; i < iterations; i++) {
        for (long made = 0; made < size; made++)
            blocks[made] = malloc(sizeof(fresh_object));
        bench_barrier();
        for (long left = size; left > 0; left--) {
            freed += blocks[left - 1] != NULL;
            free(blocks[left - 1]);
        }
    }
    task->deaths += freed;
    return iterations * size;
}

WORKLOAD(bare_malloc) = {
    .name = "bare-malloc",
    .summary = "the allocator's share of alloc: `size` mallocs, then their frees; uses no pool",
    .params = PARAMS({"size", 256, 1, 100000000}),
    .traits = WORKLOAD_USES_NO_POOL | WORKLOAD_ONLY_MALLOCS,
    .state_size = sizeof(void **),
    .set_up = pointer_array_set_up,
    .run = bare_malloc_run,
    .verify = fresh_verify,
    .tear_down = pointer_array_tear_down,
};
