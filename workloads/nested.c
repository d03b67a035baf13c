#include "workloads/support/binding.h"
#include "workloads/support/objects.h"

typedef struct {
    live_set live;
    void **tokens;
} nested_state;

static void nested_set_up(void *state, workload_task *task) {
    *(nested_state *)state = (nested_state){live_set_new(task->param[0], task->counting, 1),
                                            workload_array(task->param[0], sizeof(void *))};
}

WORKLOAD_TIMED uint64_t nested_run(void *state, workload_task *task, uint64_t iterations) {
    nested_state self = *(nested_state *)state;
    for (uint64_t i = 0; i < iterations; i++) {
        for (size_t depth = 0; depth < self.live.count; depth++) {
            self.tokens[depth] = bench_push(task);
            bench_autorelease(task, self.live.objects[depth]);
        }
        for (size_t depth = self.live.count; depth > 0; depth--)
            bench_pop(task, self.tokens[depth - 1]);
    }
    return iterations * self.live.count;
}

static void nested_tear_down(void *state, workload_task *task) {
    live_set_tear_down(state, task);
    free(((nested_state *)state)->tokens);
}

static workload_demand nested_demand(const long *param) {
    return (workload_demand){.ops = param[0], .objects = param[0], .depth = param[0]};
}

WORKLOAD(nested) = {
    .name = "nested",
    .summary = "`depth` pools inside each other, with one live object each",
    .params = PARAMS({"depth", 16, 1, 10000000}),
    .traits = WORKLOAD_ALLOWS_HELPERS,
    .demand = nested_demand,
    .state_size = sizeof(nested_state),
    .set_up = nested_set_up,
    .run = nested_run,
    .verify = live_set_verify,
    .tear_down = nested_tear_down,
};
