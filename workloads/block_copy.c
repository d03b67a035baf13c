/* A blocks runtime by itself. The blocks are laid out by hand, as clang would, so that any compiler
 * builds this. */
#include "workloads/support/binding.h"
#include "workloads/support/objects.h"

#include <arpool/detail/block.h>

enum { BLOCK_COPY_STACK, BLOCK_COPY_WITH_VARIABLE, BLOCK_COPY_HEAP };

typedef struct block_copy_cell {
    void *isa;
    struct block_copy_cell *forwarding;
    int flags, size;
    uint64_t calls;
} block_copy_cell;

typedef struct {
    arpool_block header;
    block_copy_cell *variable;
} block_copy_literal;

static void block_copy_share(void *to, const void *from) {
    _Block_object_assign(&((block_copy_literal *)to)->variable,
                         ((const block_copy_literal *)from)->variable, ARPOOL_CAPTURED_CELL);
}

static void block_copy_dispose(const void *block) {
    _Block_object_dispose(((const block_copy_literal *)block)->variable, ARPOOL_CAPTURED_CELL);
}

WORKLOAD_TIMED uint64_t block_copy_run(void *state, workload_task *task, uint64_t iterations) {
    static const arpool_block_descriptor descriptor = {0, sizeof(block_copy_literal),
                                                       block_copy_share, block_copy_dispose};
    block_copy_literal **copies = *(void **)state;
    long alive = task->param[0], kind = task->param[1];
    int flags = kind == BLOCK_COPY_WITH_VARIABLE ? ARPOOL_BLOCK_HAS_HELPERS : 0;
    block_copy_cell variable;
    block_copy_literal on_stack = {{_NSConcreteStackBlock, flags, 0, NULL, &descriptor}, &variable};
    void *original = kind == BLOCK_COPY_HEAP ? _Block_copy(&on_stack) : &on_stack;
    for (uint64_t i = 0; i < iterations; i++) {
        variable = (block_copy_cell){.forwarding = &variable, .size = sizeof variable};
        for (long made = 0; made < alive; made++)
            copies[made] = _Block_copy(original);
        for (long made = 0; made < alive; made++) {
            copies[made]->variable->forwarding->calls += copies[made] != &on_stack;
            _Block_release(copies[made]);
        }
        task->deaths += variable.forwarding->calls;
        if (kind == BLOCK_COPY_WITH_VARIABLE)
            _Block_object_dispose(&variable, ARPOOL_CAPTURED_CELL);
    }
    if (kind == BLOCK_COPY_HEAP)
        _Block_release(original);
    return iterations * alive;
}

WORKLOAD(block_copy) = {
    .name = "block-copy",
    .summary = "no pool: `alive` copies of a block, released; `kind` 0 is on the stack, 1 also has "
               "a __block variable, 2 is on the heap",
    .params = PARAMS({"alive", 1, 1, 60000}, {"kind", BLOCK_COPY_STACK, 0, BLOCK_COPY_HEAP}),
    .traits = WORKLOAD_USES_NO_POOL,
    .state_size = sizeof(void *),
    .set_up = pointer_array_set_up,
    .run = block_copy_run,
    .verify = fresh_verify,
    .tear_down = pointer_array_tear_down,
};
