/* The replay of a trace whose objects are born and die. */
#pragma once

#include "workloads/support/binding.h"
#include "workloads/trace/trace.h"

typedef struct {
    workload_task *task;
    void **born, **live; /* the objects, by number */
    void **tokens;       /* by level */
} lives_replay;

/* The start of every object. The few that were smaller than this grow to it. */
typedef struct {
    arpool_object base;
    lives_replay *replay;
    const uint32_t *fields;
} lives_object;

static void lives_dealloc(void *object) {
    const lives_object *self = object;
    self->replay->task->deaths++;
    for (const uint32_t *field = self->fields; *field != TRACE_END_OF_FIELDS; field++)
        arpool_release(self->replay->born[*field]);
}

ARPOOL_INLINE void *lives_new(lives_replay *self, size_t size, const uint32_t *fields,
                              arpool_counting counting) {
    static const arpool_class cls = {"recorded", sizeof(lives_object), .dealloc = lives_dealloc};
    lives_object *object =
        bench_new_sized(self->task, &cls, size < sizeof *object ? sizeof *object : size, counting);
    object->replay = self;
    object->fields = fields;
    return object;
}

/* Does `work`, or in a dry run only fetches its operand. The name keeps the cases apart. */
#define LIVES_STEP(name, operand, work)                                                            \
    if (is_dry)                                                                                    \
        __asm__ volatile("/* " name " */" : : "r"(operand));                                       \
    else                                                                                           \
        work

/* Takes steps up to their STEP_RETURN, which it returns. */
ARPOOL_INLINE const trace_step *lives_steps(lives_replay *self, const trace_step *step,
                                            bool is_dry) {
    const workload_task *task = self->task;
    const uint32_t *fields = task->trace->fields;
    const arpool_counting counting = task->counting;
    void **born = self->born, **next_born = born, **tokens = self->tokens;
    for (;; step++) {
        size_t number = step->number;
        if (step->kind == STEP_RETAIN) {
            LIVES_STEP("retain", born[number], arpool_retain(born[number]));
        } else if (step->kind == STEP_RELEASE) {
            LIVES_STEP("release", born[number], arpool_release(born[number]));
        } else if (step->kind == STEP_BIRTH) {
            const uint32_t *own = fields + (++step)->number;
            *next_born++ = is_dry ? (void *)own : lives_new(self, number, own, counting);
        } else if (step->kind == STEP_AUTORELEASE) {
            LIVES_STEP("autorelease", born[number], bench_autorelease(task, born[number]));
        } else if (step->kind == STEP_PUSH) {
            LIVES_STEP("push", number, tokens[number] = bench_push(task));
        } else if (step->kind == STEP_POP) {
            LIVES_STEP("pop", tokens[number], bench_pop(task, tokens[number]));
        } else if (step->kind == STEP_AUTORELEASE_LIVE) {
            LIVES_STEP("live", self->live[number], bench_autorelease(task, self->live[number]));
        } else {
            return step;
        }
    }
}

WORKLOAD_TIMED const trace_step *lives_take_steps(lives_replay *self, const trace_step *step) {
    return lives_steps(self, step, false);
}

WORKLOAD_TIMED void lives_walk_steps(lives_replay *self) {
    lives_steps(self, self->task->trace->steps, true);
}

/* The program never paid for freeing what it left, so that is not timed. */
static void lives_replay_once(lives_replay *self) {
    workload_task *task = self->task;
    uint64_t before = task->deaths;
    const trace_step *end = lives_take_steps(self, task->trace->steps);
    workload_pause(task);
    workload_require(task->deaths - before == task->trace->deaths,
                     "%zu objects died in the program, but %zu in the replay", task->trace->deaths,
                     (size_t)(task->deaths - before));
    lives_take_steps(self, end + 1);
    workload_resume(task);
}
