#include "workloads/support/binding.h"
#include "workloads/support/objects.h"
#include "workloads/trace/lives.h"

typedef struct {
    live_set live;
    void **tokens; /* by level */
    workload_task *task;
    uint64_t drains;             /* in one iteration */
    const trace_step *drain_end; /* where the latest dealloc stopped */
    lives_replay lives;
} replay_state;

/* Stands in for the objects whose deallocs used pools during one recorded drain. */
typedef struct {
    arpool_object base;
    replay_state *replay;
    const trace_step *steps;
} replay_stand_in;

static const trace_step *replay_steps(replay_state *self, const trace_step *step);

static void replay_dealloc(void *object) {
    const replay_stand_in *self = object;
    self->replay->task->deaths++;
    self->replay->drain_end = replay_steps(self->replay, self->steps);
}

/* Returns the STEP_RETURN that matches `drain`. */
ARPOOL_INLINE const trace_step *replay_drain(replay_state *self, const trace_step *drain) {
    static const arpool_class stand_in = {
        .name = "stand-in", .size = sizeof(replay_stand_in), .dealloc = replay_dealloc};
    const workload_task *task = self->task;
    replay_stand_in *object = bench_new(task, &stand_in);
    object->replay = self;
    object->steps = drain + 1;
    self->drain_end = NULL;
    bench_autorelease(task, object);
    bench_pop(task, self->tokens[drain->number]);
    workload_require(self->drain_end, "a pop did not release an object of its pool");
    return self->drain_end;
}

/* For a trace without births. Takes steps up to their STEP_RETURN, which it returns. */
WORKLOAD_TIMED const trace_step *replay_steps(replay_state *self, const trace_step *step) {
    const workload_task *task = self->task;
    void **objects = self->live.objects, **tokens = self->tokens;
    for (;; step++) {
        if (ARPOOL_LIKELY(step->kind == STEP_AUTORELEASE_LIVE))
            bench_autorelease(task, objects[step->number]);
        else if (step->kind == STEP_PUSH)
            tokens[step->number] = bench_push(task);
        else if (step->kind == STEP_POP)
            bench_pop(task, tokens[step->number]);
        else if (step->kind == STEP_DRAIN)
            step = replay_drain(self, step);
        else
            return step;
    }
}

static void replay_set_up(void *state, workload_task *task) {
    const trace *recorded = task->trace;
    replay_state *self = state;
    self->live = live_set_new(recorded->live_count, task->counting, 0);
    self->tokens = workload_array(recorded->level_count, sizeof(void *));
    self->task = task;
    self->lives = (lives_replay){task, workload_array(recorded->births, sizeof(void *)),
                                 self->live.objects, .tokens = self->tokens};
    for (size_t i = 0; i < recorded->step_count && recorded->live_count && !recorded->is_dry; i++) {
        trace_step step = recorded->steps[i];
        if (step.kind == STEP_AUTORELEASE_LIVE)
            ((live_object *)self->live.objects[step.number])->releases_per_iteration++;
        self->drains += step.kind == STEP_DRAIN;
    }
}

static uint64_t replay_run(void *state, workload_task *task, uint64_t iterations) {
    replay_state *self = state;
    for (uint64_t i = 0; i < iterations; i++)
        if (task->trace->is_dry)
            lives_walk_steps(&self->lives);
        else if (task->trace->births)
            lives_replay_once(&self->lives);
        else
            replay_steps(self, task->trace->steps);
    return iterations * task->trace->autoreleases;
}

static void replay_verify(void *state, workload_task *task) {
    uint64_t deaths = task->trace->is_dry ? 0 : task->trace->births;
    fresh_require(task->iterations * (deaths + ((replay_state *)state)->drains), task->deaths);
    live_set_verify(state, task);
}

static void replay_tear_down(void *state, workload_task *task) {
    live_set_tear_down(state, task);
    free(((replay_state *)state)->tokens);
    free(((replay_state *)state)->lives.born);
}

WORKLOAD(replay) = {
    .name = "replay",
    .summary = "what a real program did, as recorded in the file that --trace names",
    .traits = WORKLOAD_REPLAYS_TRACE | WORKLOAD_NEEDS_PROMPT_POP,
    .state_size = sizeof(replay_state),
    .set_up = replay_set_up,
    .run = replay_run,
    .verify = replay_verify,
    .tear_down = replay_tear_down,
};
