#include "workloads/support/binding.h"
#include "workloads/support/objects.h"

typedef struct {
    live_set cycled, beneath;
} page_edge_state;

static void page_edge_set_up(void *state, workload_task *task) {
    *(page_edge_state *)state = (page_edge_state){live_set_new(task->param[0], task->counting, 1),
                                                  live_set_new(task->param[1], task->counting, 1)};
}

/* The entries beneath go into the harness's outer pool, in the first run, which is not timed. */
WORKLOAD_TIMED uint64_t page_edge_run(void *state, workload_task *task, uint64_t iterations) {
    page_edge_state self = *(page_edge_state *)state;
    if (task->iterations == 0)
        for (size_t i = 0; i < self.beneath.count; i++)
            bench_autorelease(task, self.beneath.objects[i]);
    for (uint64_t i = 0; i < iterations; i++)
        bench_cycle(task, self.cycled.objects, self.cycled.count);
    return iterations * self.cycled.count;
}

static void page_edge_tear_down(void *state, workload_task *task) {
    page_edge_state *self = state;
    live_set_tear_down(&self->cycled, task);
    live_set_require(&self->beneath, 1);
    live_set_free(&self->beneath);
}

/* With two boundaries, the standard pool takes slots 502 to 509. That crosses the end of a 4 KiB
 * page (505 slots) and of flat's first chunk (507). */
WORKLOAD(page_edge) = {
    .name = "page-edge",
    .summary = "pools of `size` live objects on top of `beneath` entries, across a page's edge",
    .params = PARAMS({"size", 8, 1, 1000000}, {"beneath", 500, 0, 1000000}),
    .state_size = sizeof(page_edge_state),
    .set_up = page_edge_set_up,
    .run = page_edge_run,
    .verify = live_set_verify,
    .tear_down = page_edge_tear_down,
};
