#include "workloads/support/fresh.h"

#define ARPOOL_SERVES_ANY_POOL
#include <arpool/uv.h>

/* An idle handle keeps the loop from sleeping, but it still polls once a turn. */
typedef struct {
    uv_idle_t idle;
    uv_loop_t loop;
    workload_task *task;
    uint64_t turns_left;
} run_loop_state;

static void run_loop_set_up(void *state, workload_task *task) {
    (void)task;
    run_loop_state *self = state;
    int error = uv_loop_init(&self->loop);
    workload_require(!error, "cannot make a loop: %s", uv_strerror(error));
    uv_idle_init(&self->loop, &self->idle);
}

WORKLOAD_TIMED void run_loop_turn(uv_idle_t *idle) {
    run_loop_state *self = (run_loop_state *)idle;
    fresh_autorelease(self->task, self->task->param[0]);
    if (--self->turns_left == 0)
        uv_idle_stop(idle);
}

static uint64_t run_loop_run(void *state, workload_task *task, uint64_t iterations) {
    run_loop_state *self = state;
    self->task = task;
    self->turns_left = iterations;
    if (iterations)
        uv_idle_start(&self->idle, run_loop_turn);
    arpool_uv_run_with(bench_pool(task), &self->loop, UV_RUN_DEFAULT);
    return iterations * task->param[0];
}

static void run_loop_tear_down(void *state, workload_task *task) {
    (void)task;
    run_loop_state *self = state;
    uv_close((uv_handle_t *)&self->idle, NULL);
    uv_run(&self->loop, UV_RUN_DEFAULT);
    workload_require(uv_loop_close(&self->loop) == 0, "a handle was left on the loop");
}

WORKLOAD(run_loop) = {
    .name = "run-loop",
    .summary = "turns of a libuv loop, each with a callback that makes `size` fresh objects",
    .params = PARAMS({"size", 16, 1, 10000000}),
    .state_size = sizeof(run_loop_state),
    .set_up = run_loop_set_up,
    .run = run_loop_run,
    .verify = fresh_verify,
    .tear_down = run_loop_tear_down,
};
