#include "workloads/support/binding.h"
#include "workloads/support/objects.h"

#include <arpool/detail/block.h>

typedef struct {
    arpool_object base;
    uint64_t calls, disposals;
} blocks_counter;

/* What clang makes of a block that captures one object, written out so that gcc can build it. */
typedef struct {
    arpool_block header;
    blocks_counter *captured;
} blocks_literal;

static void blocks_invoke(const blocks_literal *self) {
    self->captured->calls++;
}

static void blocks_copy(void *to, const void *from) {
    _Block_object_assign(&((blocks_literal *)to)->captured,
                         ((const blocks_literal *)from)->captured, ARPOOL_CAPTURED_OBJECT);
}

static void blocks_dispose(const void *block) {
    blocks_counter *captured = ((const blocks_literal *)block)->captured;
    captured->disposals++;
    _Block_object_dispose(captured, ARPOOL_CAPTURED_OBJECT);
}

static void blocks_set_up(void *state, workload_task *task) {
    static const arpool_class counter_class = {.name = "counter", .size = sizeof(blocks_counter)};
    *(void **)state = arpool_new_counted(&counter_class, task->counting);
}

WORKLOAD_TIMED uint64_t blocks_run(void *state, workload_task *task, uint64_t iterations) {
    static const arpool_block_descriptor descriptor = {0, sizeof(blocks_literal), blocks_copy,
                                                       blocks_dispose};
    typedef void invoker(const blocks_literal *);
    blocks_literal on_stack = {{_NSConcreteStackBlock, ARPOOL_BLOCK_HAS_HELPERS, 0,
                                (void (*)(void))blocks_invoke, &descriptor},
                               *(void **)state};
    long size = task->param[0];
    for (uint64_t i = 0; i < iterations; i++) {
        void *pool = bench_push(task);
        for (long made = 0; made < size; made++) {
            blocks_literal *block = _Block_copy(&on_stack);
            ((invoker *)block->header.invoke)(block);
            bench_autorelease(task, arpool_counted(block));
        }
        bench_pop(task, pool);
    }
    return iterations * size;
}

static void blocks_verify(void *state, workload_task *task) {
    const blocks_counter *captured = *(void **)state;
    workload_require(captured->calls == task->ops, "not every block ran once");
    fresh_require(task->ops, captured->disposals);
    workload_require(arpool_retain_count(captured) == 1, "a block kept what it had captured");
}

static void blocks_tear_down(void *state, workload_task *task) {
    (void)task;
    arpool_release(*(void **)state);
}

WORKLOAD(blocks) = {
    .name = "blocks",
    .summary = "pools of `size` blocks that capture an object: copied, called, freed by the pop",
    .params = PARAMS({"size", 16, 1, 10000000}),
    .state_size = sizeof(void *),
    .set_up = blocks_set_up,
    .run = blocks_run,
    .verify = blocks_verify,
    .tear_down = blocks_tear_down,
};
