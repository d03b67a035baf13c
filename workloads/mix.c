/* The objects of a real program, without the program. The defaults are those of the traces. */
#include "workloads/apps/mixed.h"

enum { MIX_SIZE, MIX_LARGEST, MIX_SURVIVE };

/* A survivor lives until about this many more have outlived their pools. */
enum { MIX_KEPT = 1000 };

typedef struct {
    mixed_tally tally;
    void **survivors; /* a ring, in which a new one takes the place of the oldest */
    size_t capacity, next, survived;
    mixed_draw pattern[MIXED_PATTERN];
} mix_state;

static void mix_set_up(void *state, workload_task *task) {
    mix_state *self = state;
    const long *param = task->param;
    uint64_t random = task->seed;
    mixed_draw_pattern(self->pattern, sizeof(mixed_object), param[MIX_LARGEST],
                       MIXED_PATTERN * param[MIX_SURVIVE] / 100, &random);
    self->tally.task = task;
    self->capacity = MIX_KEPT + param[MIX_SIZE] * param[MIX_SURVIVE] / 100;
    self->survivors = workload_array(self->capacity, sizeof(void *));
}

ARPOOL_INLINE void mix_keep(mix_state *self, void *object) {
    arpool_release(self->survivors[self->next]);
    self->survivors[self->next] = arpool_retain(object);
    self->next = self->next + 1 < self->capacity ? self->next + 1 : 0;
    self->survived++;
}

WORKLOAD_TIMED uint64_t mix_run(void *state, workload_task *task, uint64_t iterations) {
    mix_state *self = state;
    const arpool_counting counting = task->counting;
    uint64_t size = task->param[MIX_SIZE], made = self->tally.made;
    for (uint64_t i = 0; i < iterations; i++) {
        void *pool = bench_push(task);
        for (uint64_t end = made + size; made < end; made++) {
            mixed_draw draw = self->pattern[made % MIXED_PATTERN];
            mixed_object *object = mixed_new(task, &self->tally, draw, counting, made);
            if (draw.survives)
                mix_keep(self, object);
            bench_autorelease(task, object);
        }
        bench_pop(task, pool);
    }
    self->tally.made = made;
    return iterations * size;
}

static void mix_verify(void *state, workload_task *task) {
    const mix_state *self = state;
    size_t alive = self->survived < self->capacity ? self->survived : self->capacity;
    fresh_require(self->tally.made - alive, task->deaths);
}

static void mix_tear_down(void *state, workload_task *task) {
    (void)task;
    mix_state *self = state;
    for (size_t i = 0; i < self->capacity; i++)
        arpool_release(self->survivors[i]);
    free(self->survivors);
    mixed_require_all_dead(&self->tally);
}

static workload_demand mix_demand(const long *param) {
    double alive = 2.0 * param[MIX_SIZE] + MIX_KEPT;
    return (workload_demand){.ops = param[MIX_SIZE], .bytes = alive * param[MIX_LARGEST]};
}

WORKLOAD(mix) = {
    .name = "mix",
    .summary =
        "pools of `size` objects of 32 to `largest` bytes, of which `survive` percent live on",
    .params = PARAMS({"size", 128, 1, 100000000}, {"largest", 128, sizeof(mixed_object), 65536},
                     {"survive", 20, 0, 100}),
    .traits = WORKLOAD_IS_REALISTIC,
    .demand = mix_demand,
    .state_size = sizeof(mix_state),
    .set_up = mix_set_up,
    .run = mix_run,
    .verify = mix_verify,
    .tear_down = mix_tear_down,
};
