#include "workloads/support/binding.h"
#include "workloads/support/objects.h"

#include <arpool/detail/block.h>

/* What clang makes of a block that captures one object, written out so that gcc can build it. */
typedef struct {
    arpool_block header;
    bench_object *captured;
} blocks_literal;

static void blocks_invoke(const blocks_literal *self) {
    self->captured->value++;
}

static void blocks_copy(void *to, const void *from) {
    _Block_object_assign(&((blocks_literal *)to)->captured,
                         ((const blocks_literal *)from)->captured, ARPOOL_CAPTURED_OBJECT);
}

static void blocks_dispose(const void *block) {
    _Block_object_dispose(((const blocks_literal *)block)->captured, ARPOOL_CAPTURED_OBJECT);
    fresh_deaths++;
}

static void blocks_set_up(void *state, const workload_task *task) {
    *(live_set *)state = live_set_new(1, task->counting, 0);
}

WORKLOAD_TIMED uint64_t blocks_run(void *state, const workload_task *task, uint64_t iterations) {
    static const arpool_block_descriptor descriptor = {0, sizeof(blocks_literal), blocks_copy,
                                                       blocks_dispose};
    typedef void invoker(const blocks_literal *);
    blocks_literal on_stack = {{_NSConcreteStackBlock, ARPOOL_BLOCK_HAS_HELPERS, 0,
                                (void (*)(void))blocks_invoke, &descriptor},
                               ((live_set *)state)->objects[0]};
    long size = task->param[0];
    for (uint64_t i = 0; i < iterations; i++) {
        void *pool = bench_push();
        for (long made = 0; made < size; made++) {
            blocks_literal *block = _Block_copy(&on_stack);
            ((invoker *)block->header.invoke)(block);
            bench_autorelease(arpool_counted(block));
        }
        bench_pop(pool);
    }
    return iterations * size;
}

static void blocks_tear_down(void *state, const workload_task *task) {
    const bench_object *captured = ((live_set *)state)->objects[0];
    workload_require(captured->value == task->iterations * task->param[0],
                     "not every block ran once");
    fresh_tear_down(state, task);
    live_set_finish(state);
}

WORKLOAD(blocks) = {
    .name = "blocks",
    .summary = "pools of `size` blocks that capture an object: copied, called, freed by the pop",
    .params = {{"size", 16, 1, 10000000}},
    .state_size = sizeof(live_set),
    .set_up = blocks_set_up,
    .run = blocks_run,
    .tear_down = blocks_tear_down,
};
