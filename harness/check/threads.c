#include "harness/check/threads.h"

#include "harness/check/model.h"

#include <pthread.h>
#include <semaphore.h>
#include <unistd.h>

enum { MOST_PLAYERS = 4 };

typedef struct player {
    const trial_terms *terms;
    const script *script;
    model *model;
    pthread_t thread;
    pthread_barrier_t *start;
    sem_t turn;
    struct player *next;
} player;

static void start_thread(pthread_t *thread, void *(*run)(void *), void *argument) {
    int error = pthread_create(thread, NULL, run, argument);
    if (error)
        trial_fail(FAULT_CRASH, "a thread could not start: %s", g_strerror(error));
}

typedef struct {
    const arpool_plugin *pool;
    void *token;
    sem_t pushed;
} stranger;

static void *hold_a_pool_open(void *argument) {
    stranger *self = argument;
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

static void perform(const player *self, const script_step *step) {
    stranger other = {.pool = self->terms->pool};
    pthread_t thread;
    switch (step->action) {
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

static void *play(void *argument) {
    player *self = argument;
    const arpool_plugin *pool = self->terms->pool;
    script_stage stage = self->script->stage;
    self->model = model_new(self->terms, stage == ON_ENDING_THREAD);
    pthread_barrier_wait(self->start);
    if (pool->thread_start)
        pool->thread_start();
    for (const script_step *step = self->script->steps; step->action != DO_END; step++) {
        if (stage == ON_THREADS_IN_TURN)
            sem_wait(&self->turn);
        perform(self, step);
        if (stage == ON_THREADS_IN_TURN)
            sem_post(&self->next->turn);
    }
    if (stage == ON_ENDING_THREAD)
        model_thread_ends(self->model);
    if (pool->thread_end && stage != ON_MAIN_THREAD)
        pool->thread_end();
    return NULL;
}

void stage_play(const trial_terms *terms, const script *steps) {
    unsigned cast = steps->stage == ON_THREADS_AT_ONCE   ? MOST_PLAYERS
                    : steps->stage == ON_THREADS_IN_TURN ? 2
                                                         : 1;
    script closed = script_closed(steps);
    pthread_barrier_t start;
    pthread_barrier_init(&start, NULL, cast);
    player players[MOST_PLAYERS];
    for (unsigned i = 0; i < cast; i++) {
        players[i] = (player){terms, &closed, .start = &start, .next = &players[(i + 1) % cast]};
        sem_init(&players[i].turn, 0, i == 0);
    }

    if (steps->stage == ON_MAIN_THREAD) {
        play(players);
    } else {
        for (unsigned i = 0; i < cast; i++)
            start_thread(&players[i].thread, play, &players[i]);
        for (unsigned i = 0; i < cast; i++)
            pthread_join(players[i].thread, NULL);
    }
    for (unsigned i = 0; i < cast; i++)
        model_finish(players[i].model);
}
