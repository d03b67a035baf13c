/* A program that keeps a few of its objects for good, scattered among the many that die young. One
 * iteration is the whole program, so its memory does not depend on how fast a contender is. */
#include "workloads/apps/mixed.h"

enum { SURVIVORS_SIZE, SURVIVORS_ONE_IN, SURVIVORS_PHASES, SURVIVORS_POOLS };

/* A phase's sizes span this much. The first phase starts at the smallest object, as `mix` does, and
 * the last of several ends at the largest. */
enum { SURVIVORS_SPAN = 96, SURVIVORS_LARGEST = 512 };

typedef struct {
    mixed_tally tally;
    mixed_draw (*patterns)[MIXED_PATTERN]; /* by phase */
    uint32_t *places;                      /* of each survivor, within its `one-in` objects */
    void **kept;
    size_t count; /* of both */
} survivors_state;

/* What one program makes, and what it keeps. */
static uint64_t survivors_objects(const long *param) {
    return (uint64_t)param[SURVIVORS_SIZE] * param[SURVIVORS_POOLS];
}

static uint64_t survivors_count(const long *param) {
    return param[SURVIVORS_ONE_IN] ? survivors_objects(param) / param[SURVIVORS_ONE_IN] : 0;
}

static void survivors_set_up(void *state, workload_task *task) {
    survivors_state *self = state;
    const long *param = task->param, phases = param[SURVIVORS_PHASES];
    const size_t whole_shift = SURVIVORS_LARGEST - SURVIVORS_SPAN - sizeof(mixed_object);
    uint64_t random = task->seed;
    self->tally.task = task;
    self->patterns = workload_array(phases, sizeof *self->patterns);
    for (long phase = 0; phase < phases; phase++) {
        size_t smallest = sizeof(mixed_object) + (phase ? whole_shift * phase / (phases - 1) : 0);
        mixed_draw_pattern(self->patterns[phase], smallest, smallest + SURVIVORS_SPAN, 0, &random);
    }
    self->count = survivors_count(param);
    self->kept = workload_array(self->count, sizeof *self->kept);
    self->places = workload_array(self->count, sizeof *self->places);
    for (size_t i = 0; i < self->count; i++)
        self->places[i] = workload_random(&random) % param[SURVIVORS_ONE_IN];
}

/* Which of the program's objects it is. Past the last survivor, none. */
ARPOOL_INLINE uint64_t survivors_position(const survivors_state *self, size_t survivor) {
    uint64_t one_in = self->tally.task->param[SURVIVORS_ONE_IN];
    return survivor < self->count ? survivor * one_in + self->places[survivor] : UINT64_MAX;
}

WORKLOAD_TIMED void survivors_run_program(survivors_state *self, const workload_task *task) {
    const arpool_counting counting = task->counting;
    const uint64_t size = task->param[SURVIVORS_SIZE], pools = task->param[SURVIVORS_POOLS],
                   phases = task->param[SURVIVORS_PHASES], first_stamp = self->tally.made;
    uint64_t made = 0, survived = 0, next = survivors_position(self, 0);
    for (uint64_t number = 0; number < pools; number++) {
        const mixed_draw *pattern = self->patterns[number * phases / pools];
        void *pool = bench_push(task);
        for (uint64_t end = made + size; made < end; made++) {
            mixed_object *object = mixed_new(task, &self->tally, pattern[made % MIXED_PATTERN],
                                             counting, first_stamp + made);
            if (ARPOOL_UNLIKELY(made == next)) {
                self->kept[survived++] = arpool_retain(object);
                next = survivors_position(self, survived);
            }
            bench_autorelease(task, object);
        }
        bench_pop(task, pool);
    }
    self->tally.made += made;
}

static uint64_t survivors_run(void *state, workload_task *task, uint64_t iterations) {
    survivors_state *self = state;
    const arpool_plugin *pool = bench_pool(task);
    for (uint64_t i = 0; i < iterations; i++) {
        survivors_run_program(self, task);
        if (pool->catch_up) /* or its backlog would die untimed, or outlast the program */
            pool->catch_up();
        workload_pause(task);
        fresh_require(self->tally.made - self->count, task->deaths);
        for (size_t j = 0; j < self->count; j++)
            arpool_release(self->kept[j]);
        workload_resume(task);
    }
    return iterations * survivors_objects(task->param);
}

static void survivors_verify(void *state, workload_task *task) {
    (void)task;
    mixed_require_all_dead(&((survivors_state *)state)->tally);
}

static void survivors_tear_down(void *state, workload_task *task) {
    (void)task;
    survivors_state *self = state;
    free(self->patterns);
    free(self->places);
    free(self->kept);
}

static workload_demand survivors_demand(const long *param) {
    double alive = (double)(param[SURVIVORS_SIZE] + survivors_count(param));
    return (workload_demand){.ops = (double)survivors_objects(param),
                             .bytes = alive * SURVIVORS_LARGEST};
}

WORKLOAD(survivors) = {
    .name = "survivors",
    .summary =
        "a program of `pools` pools of `size` objects, of which one in `one-in` lives to its "
        "end; their sizes shift over `phases` phases",
    .params = PARAMS({"size", 1000, 1, 100000000}, {"one-in", 100, 0, 1000000000},
                     {"phases", 1, 1, 64}, {"pools", 1000, 1, 100000000}),
    .traits = WORKLOAD_IS_REALISTIC,
    .demand = survivors_demand,
    .state_size = sizeof(survivors_state),
    .set_up = survivors_set_up,
    .run = survivors_run,
    .verify = survivors_verify,
    .tear_down = survivors_tear_down,
};
