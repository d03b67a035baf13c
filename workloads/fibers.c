/* Only the stacks of pools are switched. Registers and call stacks are a fiber library's cost. */
#include "workloads/support/binding.h"
#include "workloads/support/objects.h"

#include <arpool/stack.h>

typedef struct {
    arpool_stack *stack;
    void *pool;
} fibers_fiber;

typedef struct {
    live_set live;
    fibers_fiber *fibers;
} fibers_state;

static arpool_plugin
    fibers_pool; /* a stack's table must outlast the threads, and a task does not */

static void *fibers_share(workload_task *task) {
    fibers_pool = *bench_pool(task);
    return NULL;
}

static void fibers_set_up(void *state, workload_task *task) {
    fibers_state *self = state;
    live_set_set_up(state, task);
    self->fibers = workload_array(self->live.count, sizeof *self->fibers);
    for (size_t i = 0; i < self->live.count; i++)
        self->fibers[i].stack = arpool_stack_new_with(&fibers_pool);
}

/* Each fiber is resumed twice: it yields with its pool open, and then pops it. */
WORKLOAD_TIMED uint64_t fibers_run(void *state, workload_task *task, uint64_t iterations) {
    const fibers_state self = *(fibers_state *)state;
    for (uint64_t left = iterations; left > 0; left--) {
        for (size_t i = 0; i < self.live.count; i++) {
            arpool_stack_switch(self.fibers[i].stack);
            self.fibers[i].pool = bench_push(task);
            bench_autorelease(task, self.live.objects[i]);
        }
        for (size_t i = 0; i < self.live.count; i++) {
            arpool_stack_switch(self.fibers[i].stack);
            bench_pop(task, self.fibers[i].pool);
        }
    }
    arpool_stack_switch(NULL);
    return iterations * 2 * self.live.count;
}

static void fibers_tear_down(void *state, workload_task *task) {
    fibers_state *self = state;
    for (size_t i = 0; i < self->live.count; i++)
        arpool_stack_free(self->fibers[i].stack);
    free(self->fibers);
    live_set_tear_down(state, task);
}

WORKLOAD(fibers) = {
    .name = "fibers",
    .summary = "switches among `count` fibers' stacks, each with a pool of one object open",
    .params = PARAMS({"count", 16, 2, 10000}),
    .traits = WORKLOAD_NEEDS_STACKS,
    .demand = live_set_demand,
    .state_size = sizeof(fibers_state),
    .share = fibers_share,
    .set_up = fibers_set_up,
    .run = fibers_run,
    .verify = live_set_verify,
    .tear_down = fibers_tear_down,
};
