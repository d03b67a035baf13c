#include "workloads/support/binding.h"
#include "workloads/support/objects.h"

typedef struct {
    void **blocks;
    uint64_t freed;
} bare_malloc_state;

static void bare_malloc_set_up(void *state, const workload_task *task) {
    ((bare_malloc_state *)state)->blocks = workload_array(task->param[0], sizeof(void *));
}

WORKLOAD_TIMED uint64_t bare_malloc_run(void *state, const workload_task *task,
                                        uint64_t iterations) {
    bare_malloc_state *self = state;
    void **blocks = self->blocks;
    long size = task->param[0];
    uint64_t freed = 0;
    for (uint64_t i = 0; i < iterations; i++) {
        for (long made = 0; made < size; made++)
            blocks[made] = malloc(sizeof(bench_object));
        bench_barrier();
        for (long left = size; left > 0; left--) {
            freed += blocks[left - 1] != NULL;
            free(blocks[left - 1]);
        }
    }
    self->freed += freed;
    return iterations * size;
}

static void bare_malloc_tear_down(void *state, const workload_task *task) {
    bare_malloc_state *self = state;
    workload_require(self->freed == task->iterations * task->param[0], "an allocation failed");
    free(self->blocks);
}

WORKLOAD(bare_malloc) = {
    .name = "bare-malloc",
    .summary = "the allocator's share of alloc: `size` mallocs, then their frees; uses no pool",
    .params = {{"size", 256, 1, 100000000}},
    .state_size = sizeof(bare_malloc_state),
    .set_up = bare_malloc_set_up,
    .run = bare_malloc_run,
    .tear_down = bare_malloc_tear_down,
};
