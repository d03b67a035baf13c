/* Jobs wait in a ring, under one lock. A lone worker takes many for each time it locks. Several
 * take one each, so that no job waits behind a slow one while a worker is idle.
 *
 * A worker outlives its thread. If that is cancelled, or a job ends it, another thread takes over
 * where it stopped.
 */
#include "runtime/scopes/job_ring.h"
#include "runtime/scopes/turn.h"

#include <arpool/queue.h>

#include <errno.h>
#include <pthread.h>

enum { LONE_WORKERS_BATCH = 128 };

typedef struct {
    arpool_queue *queue;
    pthread_t thread;      /* under the lock */
    pthread_t lost_thread; /* for its successor to join */
    size_t next, count;    /* in `taken` */
    job taken[LONE_WORKERS_BATCH];
} worker;

struct arpool_queue {
    const arpool_plugin *pool;
    unsigned forks; /* arpool_forks, in the process that has its threads */
    size_t batch;
    pthread_mutex_t lock;
    pthread_cond_t has_work, finished;
    job_ring waiting;
    size_t unfinished; /* waiting or running */
    bool closing;
    unsigned started, serving;
    worker workers[];
};

static ARPOOL_THREAD_LOCAL const arpool_queue *current_queue;

static void lock(arpool_queue *queue) {
    if (ARPOOL_UNLIKELY(queue->forks != arpool_forks))
        arpool_fatal("this queue was made before a fork, and its workers are in the parent. Make a "
                     "new one in the child");
    pthread_mutex_lock(&queue->lock);
}

static void unlock(void *queue) {
    pthread_mutex_unlock(&((arpool_queue *)queue)->lock);
}

/* A thread that is cancelled while it waits gets the lock back first. */
static void wait_for(pthread_cond_t *condition, arpool_queue *queue) {
    pthread_cleanup_push(unlock, queue);
    pthread_cond_wait(condition, &queue->lock);
    pthread_cleanup_pop(false);
}

void arpool_queue_submit(arpool_queue *queue, void (*run)(void *), void *context,
                         void (*destroy)(void *)) {
    lock(queue);
    ring_add(&queue->waiting, (job){run, destroy, context});
    queue->unfinished++;
    pthread_cond_signal(&queue->has_work);
    unlock(queue);
}

/* Reports the jobs done and waits for more. False when the queue closes. */
static bool exchange_jobs(worker *self) {
    arpool_queue *queue = self->queue;
    lock(queue);
    if (!queue->waiting.length && ARPOOL_THREAD->owner) {
        unlock(queue);
        prepare_to_sleep(queue->pool);
        lock(queue);
    }
    queue->unfinished -= self->count;
    self->next = self->count = 0;
    if (!queue->unfinished)
        pthread_cond_broadcast(&queue->finished);
    while (!queue->waiting.length && !queue->closing)
        wait_for(&queue->has_work, queue);
    self->count = ring_take(&queue->waiting, self->taken, queue->batch);
    if (!self->count && --queue->serving == 0)
        pthread_cond_broadcast(&queue->finished);
    unlock(queue);
    return self->count;
}

/* Forgets it first, so that a successor does not call it again. */
static void call_and_forget(void (**function)(void *), void *context) {
    void (*call)(void *) = *function;
    *function = NULL;
    if (call)
        call(context);
}

static void perform_jobs(worker *self) {
    do {
        for (; self->next < self->count; self->next++) {
            job *work = &self->taken[self->next];
            turn its_turn = turn_begin(self->queue->pool);
            call_and_forget(&work->run, work->context);
            call_and_forget(&work->destroy, work->context);
            turn_end(its_turn);
        }
    } while (exchange_jobs(self));
}

static void end_thread(const arpool_plugin *pool) {
    if (pool->thread_end)
        pool->thread_end();
}

static void *take_over(void *argument);

static void start_successor(void *argument) {
    worker *self = argument;
    lock(self->queue);
    self->lost_thread = pthread_self();
    int error = pthread_create(&self->thread, NULL, take_over, self);
    if (error)
        arpool_fatal("a queue lost a worker, and cannot start another: %s", strerror(error));
    unlock(self->queue);
    end_thread(self->queue->pool);
}

static void *serve(void *argument) {
    worker *self = argument;
    current_queue = self->queue;
    if (self->queue->pool->thread_start)
        self->queue->pool->thread_start();
    pthread_cleanup_push(start_successor, self);
    perform_jobs(self);
    pthread_cleanup_pop(false);
    end_thread(self->queue->pool);
    return NULL;
}

/* The lost thread drains its pools as it ends, and its job is not done until then. */
static void *take_over(void *argument) {
    pthread_join(((worker *)argument)->lost_thread, NULL);
    return serve(argument);
}

arpool_queue *arpool_queue_new_with(const arpool_plugin *pool, unsigned workers) {
    if (!workers) {
        errno = EINVAL;
        return NULL;
    }
    arpool_queue *queue = calloc(1, sizeof *queue + workers * sizeof *queue->workers);
    if (!queue)
        return NULL;
    *queue = (arpool_queue){.pool = pool,
                            .forks = arpool_forks,
                            .batch = workers == 1 ? LONE_WORKERS_BATCH : 1,
                            .lock = PTHREAD_MUTEX_INITIALIZER,
                            .has_work = PTHREAD_COND_INITIALIZER,
                            .finished = PTHREAD_COND_INITIALIZER};
    int error = 0;
    lock(queue);
    while (!error && queue->started < workers) {
        worker *added = &queue->workers[queue->started];
        added->queue = queue;
        error = pthread_create(&added->thread, NULL, serve, added);
        queue->serving = queue->started += !error;
    }
    unlock(queue);
    if (!error)
        return queue;
    arpool_queue_free(queue);
    errno = error;
    return NULL;
}

void arpool_queue_wait(arpool_queue *queue) {
    if (current_queue == queue)
        arpool_fatal("a job cannot wait for its own queue, or free it: that would never return");
    lock(queue);
    while (queue->unfinished)
        wait_for(&queue->finished, queue);
    unlock(queue);
}

static void end_workers(arpool_queue *queue) {
    lock(queue);
    queue->closing = true;
    pthread_cond_broadcast(&queue->has_work);
    while (queue->serving)
        wait_for(&queue->finished, queue);
    unlock(queue);
    for (unsigned i = 0; i < queue->started; i++)
        pthread_join(queue->workers[i].thread, NULL);
}

void arpool_queue_free(arpool_queue *queue) {
    /* A fork may have caught the parent halfway through a change, so a child touches nothing. */
    if (!queue || queue->forks != arpool_forks)
        return;
    arpool_queue_wait(queue);
    int cancel_state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    end_workers(queue);
    pthread_setcancelstate(cancel_state, NULL);
    pthread_cond_destroy(&queue->finished);
    pthread_cond_destroy(&queue->has_work);
    pthread_mutex_destroy(&queue->lock);
    free(queue->waiting.jobs);
    free(queue);
}
