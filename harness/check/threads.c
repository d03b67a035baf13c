#include "harness/check/threads.h"

#include "harness/check/allocation.h"
#include "harness/check/model.h"

#include <arpool/stack.h>

#include <pthread.h>
#include <semaphore.h>
#include <unistd.h>

enum { MAX_THREADS = 4 };

typedef struct runner {
    const trial_options *options;
    const script *script;
    model *model;
    pthread_t thread;
    pthread_barrier_t *start;
    sem_t turn;
    struct runner *next;
} runner;

static void start_thread(pthread_t *thread, void *(*run)(void *), void *argument) {
    int error = pthread_create(thread, NULL, run, argument);
    if (error)
        trial_fail(FAULT_CRASH, "a thread could not start: %s", g_strerror(error));
}

typedef struct {
    const arpool_plugin *pool;
    void *token;
    sem_t pushed;
} other_thread;

static void *hold_a_pool_open(void *argument) {
    other_thread *self = argument;
    if (self->pool->thread_start)
        self->pool->thread_start();
    self->token = self->pool->push();
    sem_post(&self->pushed);
    pause();
    return NULL;
}

static void pop_bad_token(const arpool_plugin *pool, void *token) {
    trial_expect_stop();
    pool->pop(token);
    trial_fail(FAULT_BAD_TOKEN_TAKEN, "the pop returned instead of stopping the program");
}

static void perform(const runner *self, const script_step *step) {
    other_thread other = {.pool = self->options->pool};
    pthread_t thread;
    switch (step->action) {
    case DO_OTHER_THREAD:
        threads_run_script(self->options,
                           &(script){ON_NEW_THREAD, {{DO_NEST, .count = 2}, {DO_POP, .count = 2}}});
        break;
    case DO_KEEP_SURVIVORS:
    case DO_CHURN:
    case DO_WEIGH_ENTRIES:
        allocation_perform(other.pool, step);
        break;
    case DO_POP_AGAIN:
        pop_bad_token(other.pool, model_last_popped(self->model));
        break;
    case DO_POP_FOREIGN:
        sem_init(&other.pushed, 0, 0);
        start_thread(&thread, hold_a_pool_open, &other);
        sem_wait(&other.pushed);
        pop_bad_token(other.pool, other.token);
        break;
    case DO_POP_INVENTED:
        pop_bad_token(other.pool, &other.token);
        break;
    default:
        model_perform(self->model, step);
    }
}

static void *run_steps(void *argument) {
    runner *self = argument;
    const arpool_plugin *pool = self->options->pool;
    script_threads threads = self->script->threads;
    pthread_barrier_wait(self->start);
    if (pool->thread_start)
        pool->thread_start();
    self->model = model_new(self->options, threads == ON_ENDING_THREAD);
    for (const script_step *step = self->script->steps; step->action != DO_END; step++) {
        if (threads == ON_THREADS_IN_TURN)
            sem_wait(&self->turn);
        perform(self, step);
        if (threads == ON_THREADS_IN_TURN)
            sem_post(&self->next->turn);
    }
    if (threads == ON_ENDING_THREAD)
        model_thread_ends(self->model);
    if (pool->thread_end && threads != ON_MAIN_THREAD)
        pool->thread_end();
    else
        model_catch_up(self->model);
    return NULL;
}

enum { STACKS = 2 };

typedef struct {
    const trial_options *options;
    const script_step *step;
    arpool_stack *stacks[STACKS];
    model *models[STACKS];
} fibers;

/* The thread has a pool of its own open meanwhile. The step after the last frees the stacks. */
static void *step_each_stack(void *argument) {
    fibers *self = argument;
    const arpool_plugin *pool = self->options->pool;
    if (pool->thread_start)
        pool->thread_start();
    model *own = model_new(self->options, false);
    model_perform(own, &(script_step){DO_NEST, .count = 1});
    for (int i = 0; i < STACKS; i++) {
        model_resume(self->models[i]);
        if (self->step->action == DO_END) {
            model_thread_ends(self->models[i]);
            arpool_stack_free(self->stacks[i]);
        } else {
            arpool_stack_switch(self->stacks[i]);
            model_perform(self->models[i], self->step);
        }
    }
    arpool_stack_switch(NULL);
    model_resume(own);
    model_perform(own, &(script_step){DO_POP, .count = 1});
    if (pool->thread_end)
        pool->thread_end();
    else
        model_catch_up(own);
    return NULL;
}

static void run_on_stacks(const trial_options *options, const script *steps) {
    fibers self = {options, .step = steps->steps};
    if (options->pool->allocate && options->pool->thread_start) /* for the models' objects */
        options->pool->thread_start();
    for (int i = 0; i < STACKS; i++) {
        self.stacks[i] = arpool_stack_new_with(options->pool);
        self.models[i] = model_new(options, false);
    }
    do {
        pthread_t thread;
        start_thread(&thread, step_each_stack, &self);
        pthread_join(thread, NULL);
    } while (self.step++->action != DO_END);
    for (int i = 0; i < STACKS; i++)
        model_finish(self.models[i]);
}

void threads_run_script(const trial_options *options, const script *steps) {
    if (steps->threads == ON_STACKS_IN_TURN) {
        run_on_stacks(options, steps);
        return;
    }
    unsigned count = steps->threads == ON_THREADS_AT_ONCE   ? MAX_THREADS
                     : steps->threads == ON_THREADS_IN_TURN ? 2
                                                            : 1;
    script closed = script_closed(steps);
    pthread_barrier_t start;
    pthread_barrier_init(&start, NULL, count);
    runner runners[MAX_THREADS];
    for (unsigned i = 0; i < count; i++) {
        runners[i] = (runner){options, &closed, .start = &start, .next = &runners[(i + 1) % count]};
        sem_init(&runners[i].turn, 0, i == 0);
    }

    if (steps->threads == ON_MAIN_THREAD) {
        run_steps(runners);
    } else {
        for (unsigned i = 0; i < count; i++)
            start_thread(&runners[i].thread, run_steps, &runners[i]);
        for (unsigned i = 0; i < count; i++)
            pthread_join(runners[i].thread, NULL);
    }
    for (unsigned i = 0; i < count; i++)
        model_finish(runners[i].model);
}
