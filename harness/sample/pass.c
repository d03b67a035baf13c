#include "harness/sample/pass.h"

#include "harness/sample/gbench.h"
#include "harness/sample/pinning.h"
#include "workloads/support/objects.h"

#include <math.h>
#include <sched.h>
#include <stdatomic.h>

enum { WARM_UP_SHARE = 8 };

typedef struct {
    workload_task task;
    void *outer_pool;
    double start, end;
    _Alignas(128) char state[];
} measuring_thread;

typedef struct {
    const pass_options *options;
    measuring_thread **threads;
    void *shared;
    counter_set counters;
    atomic_uint arrivals;
    pass_result result;
} pass;

/* Nobody sleeps in it, so all leave within a microsecond. Google Benchmark's own barrier wakes
 * threads one by one, tens of microseconds apart. */
static void barrier_wait(pass *self) {
    unsigned threads = self->options->task.threads;
    unsigned last = (atomic_fetch_add(&self->arrivals, 1) / threads + 1) * threads;
    while (atomic_load(&self->arrivals) < last)
        sched_yield();
}

/* Returns the seconds from the first thread's start to the last one's finish. */
static double run_together(pass *self, measuring_thread *mine, uint64_t iterations) {
    barrier_wait(self);
    mine->start = seconds_now();
    mine->task.ops += self->options->workload->run(mine->state, &mine->task, iterations);
    mine->end = seconds_now();
    mine->task.iterations += iterations;
    barrier_wait(self);
    double first_start = INFINITY, last_end = 0;
    for (unsigned i = 0; i < mine->task.threads; i++) {
        first_start = MIN(first_start, self->threads[i]->start);
        last_end = MAX(last_end, self->threads[i]->end);
    }
    return last_end - first_start;
}

static void prepare(void *data, unsigned thread) {
    pass *self = data;
    const pass_options *options = self->options;
    const workload *workload = options->workload;
    pin_thread(options->cpus, thread);
    measuring_thread *mine = self->threads[thread] =
        workload_pages(sizeof *mine + workload->state_size);
    mine->task = options->task;
    mine->task.thread = thread;
    arpool_cache_objects(mine->task.cached_objects);
    if (mine->task.pool.thread_start)
        mine->task.pool.thread_start();
    if (thread == 0 && workload->share)
        self->shared = workload->share(&mine->task);
    barrier_wait(self);

    mine->task.shared = self->shared;
    if (workload->set_up)
        workload->set_up(mine->state, &mine->task);
    if (options->pool_use_starts)
        options->pool_use_starts();
    mine->outer_pool = mine->task.pool.push();
}

/* Warms up with ever longer runs. Returns how many iterations fill the time. */
static uint64_t calibrate(pass *self, measuring_thread *mine) {
    double wanted = self->options->seconds, seconds = run_together(self, mine, 1);
    uint64_t iterations = 1;
    while (seconds < wanted / WARM_UP_SHARE)
        seconds = run_together(self, mine, iterations *= 2);
    return (uint64_t)fmax(1, ceil((double)iterations * wanted / seconds));
}

static void mark_timing(pass *self, unsigned thread, bool on) {
    if (thread == 0)
        (on ? counters_resume : counters_pause)(&self->counters);
    if (thread == 0 && self->options->timing_changes)
        self->options->timing_changes(on);
}

static double run(void *data, unsigned thread) {
    pass *self = data;
    measuring_thread *mine = self->threads[thread];
    uint64_t iterations = calibrate(self, mine), ops_before = mine->task.ops;
    mark_timing(self, thread, true);
    double seconds = run_together(self, mine, iterations);
    mark_timing(self, thread, false);
    self->options->workload->verify(mine->state, &mine->task);

    self->result.threads[thread] =
        (thread_result){mine->end - mine->start, mine->task.ops - ops_before,
                        confirm_cpu(self->options->cpus, thread)};
    if (thread == 0)
        self->result.seconds = seconds;
    return seconds;
}

static void finish(void *data, unsigned thread) {
    pass *self = data;
    const workload *workload = self->options->workload;
    measuring_thread *mine = self->threads[thread];
    const arpool_plugin *pool = &self->options->task.pool;
    barrier_wait(self);
    arpool_front_pop(pool, pool->pop, mine->outer_pool);
    barrier_wait(self);
    if (workload->tear_down)
        workload->tear_down(mine->state, &mine->task);
    barrier_wait(self);
    if (thread == 0 && workload->unshare)
        workload->unshare(&mine->task);
    barrier_wait(self);
    if (pool->thread_end)
        pool->thread_end();
    free(mine);
}

static void *lead(void *data) {
    static const gbench_stages stages = {prepare, run, finish};
    gbench_run(&stages, data, (int)((pass *)data)->options->task.threads, 1);
    return NULL;
}

pass_result pass_run(const pass_options *options) {
    g_autofree measuring_thread **threads = g_new0(measuring_thread *, options->task.threads);
    pass self = {options, threads, .counters = counters_open(),
                 .result.threads = g_new0(thread_result, options->task.threads)};
    /* Thread 0 is new too: no pinning or pool is left from another pass, and none has the main
     * thread's malloc arena. */
    g_thread_join(g_thread_new("sample", lead, &self));
    counters_close(&self.counters, self.result.counters);
    for (unsigned i = 0; i < options->task.threads; i++)
        self.result.ops += self.result.threads[i].ops;
    return self.result;
}
