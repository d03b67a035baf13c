/* Jobs wait in a ring that grows, under one lock. A lone worker takes many for each time it locks.
 * Several take one each, so that no job waits behind a slow one while a worker is idle. */
#include "runtime/scopes/turn.h"

#include <arpool/queue.h>

#include <errno.h>
#include <pthread.h>

enum { FIRST_CAPACITY = 64, KEPT_CAPACITY = 16384, LONE_WORKERS_BATCH = 128 };

typedef struct {
    void (*run)(void *), (*destroy)(void *);
    void *context;
} job;

typedef struct {
    job *jobs;
    size_t first, length, capacity; /* the capacity is a power of two */
} job_ring;

struct arpool_queue {
    const arpool_plugin *pool;
    size_t batch;
    pthread_mutex_t lock;
    pthread_cond_t has_work, finished;
    job_ring waiting;
    size_t unfinished; /* waiting or running */
    bool closing;
    unsigned workers;
    pthread_t threads[];
};

static ARPOOL_THREAD_LOCAL const arpool_queue *current_queue;

static job *ring_at(const job_ring *ring, size_t index) {
    return &ring->jobs[(ring->first + index) & (ring->capacity - 1)];
}

static ARPOOL_COLD void ring_grow(job_ring *ring) {
    size_t capacity = ring->capacity ? 2 * ring->capacity : FIRST_CAPACITY;
    job *jobs = reallocarray(NULL, capacity, sizeof *jobs);
    if (!jobs)
        arpool_fatal("out of memory for a queue of %zu jobs", ring->length);
    for (size_t i = 0; i < ring->length; i++)
        jobs[i] = *ring_at(ring, i);
    free(ring->jobs);
    *ring = (job_ring){jobs, 0, ring->length, capacity};
}

static size_t ring_take(job_ring *ring, job *taken, size_t most) {
    size_t count = ring->length < most ? ring->length : most;
    for (size_t i = 0; i < count; i++)
        taken[i] = *ring_at(ring, i);
    ring->first += count;
    ring->length -= count;
    if (!ring->length && ring->capacity > KEPT_CAPACITY) {
        free(ring->jobs);
        *ring = (job_ring){0};
    }
    return count;
}

void arpool_queue_submit(arpool_queue *queue, void (*run)(void *), void *context,
                         void (*destroy)(void *)) {
    job_ring *ring = &queue->waiting;
    pthread_mutex_lock(&queue->lock);
    if (ring->length == ring->capacity)
        ring_grow(ring);
    *ring_at(ring, ring->length++) = (job){run, destroy, context};
    queue->unfinished++;
    pthread_cond_signal(&queue->has_work);
    pthread_mutex_unlock(&queue->lock);
}

/* Reports the jobs done and waits for more. Returns how many, or 0 when the queue closes. */
static size_t exchange_jobs(arpool_queue *queue, job *taken, size_t done) {
    pthread_mutex_lock(&queue->lock);
    queue->unfinished -= done;
    if (!queue->unfinished)
        pthread_cond_broadcast(&queue->finished);
    while (!queue->waiting.length && !queue->closing)
        pthread_cond_wait(&queue->has_work, &queue->lock);
    size_t count = ring_take(&queue->waiting, taken, queue->batch);
    pthread_mutex_unlock(&queue->lock);
    return count;
}

static void perform(const arpool_plugin *pool, const job *work) {
    void *token = pool->push();
    work->run(work->context);
    if (work->destroy)
        work->destroy(work->context);
    end_turn(pool, token);
}

static void *serve(void *argument) {
    arpool_queue *queue = argument;
    const arpool_plugin *pool = queue->pool;
    current_queue = queue;
    if (pool->thread_start)
        pool->thread_start();
    job taken[LONE_WORKERS_BATCH];
    for (size_t count = 0; (count = exchange_jobs(queue, taken, count));)
        for (size_t i = 0; i < count; i++)
            perform(pool, &taken[i]);
    if (pool->thread_end)
        pool->thread_end();
    return NULL;
}

arpool_queue *arpool_queue_new_with(const arpool_plugin *pool, unsigned workers) {
    if (!workers) {
        errno = EINVAL;
        return NULL;
    }
    arpool_queue *queue = malloc(sizeof *queue + workers * sizeof *queue->threads);
    if (!queue)
        return NULL;
    *queue = (arpool_queue){.pool = pool,
                            .batch = workers == 1 ? LONE_WORKERS_BATCH : 1,
                            .lock = PTHREAD_MUTEX_INITIALIZER,
                            .has_work = PTHREAD_COND_INITIALIZER,
                            .finished = PTHREAD_COND_INITIALIZER};
    for (; queue->workers < workers; queue->workers++) {
        int error = pthread_create(&queue->threads[queue->workers], NULL, serve, queue);
        if (error) {
            arpool_queue_free(queue);
            errno = error;
            return NULL;
        }
    }
    return queue;
}

void arpool_queue_wait(arpool_queue *queue) {
    if (current_queue == queue)
        arpool_fatal("a job cannot wait for its own queue, or free it: that would never return");
    pthread_mutex_lock(&queue->lock);
    while (queue->unfinished)
        pthread_cond_wait(&queue->finished, &queue->lock);
    pthread_mutex_unlock(&queue->lock);
}

void arpool_queue_free(arpool_queue *queue) {
    if (!queue)
        return;
    arpool_queue_wait(queue);
    pthread_mutex_lock(&queue->lock);
    queue->closing = true;
    pthread_cond_broadcast(&queue->has_work);
    pthread_mutex_unlock(&queue->lock);
    for (unsigned i = 0; i < queue->workers; i++)
        pthread_join(queue->threads[i], NULL);
    pthread_cond_destroy(&queue->finished);
    pthread_cond_destroy(&queue->has_work);
    pthread_mutex_destroy(&queue->lock);
    free(queue->waiting.jobs);
    free(queue);
}
