#include "harness/sample/pass.h"

#include "harness/sample/allocator.h"
#include "harness/sample/gbench.h"
#include "harness/sample/pinning.h"

#include <math.h>
#include <sched.h>
#include <stdatomic.h>
#include <sys/resource.h>

enum { CACHE_LINE_PAIR = 128, WARM_UP_SHARE = 8 };

typedef struct {
    const sample_request *request;
    const workload *workload;
    const arpool_plugin *pool;
    pass_observer observer;
    void *shared;
    atomic_uint arrivals;
    struct rusage usage_before;
    pass_result result;
} pass;

static _Thread_local struct {
    workload_task task;
    void *state, *outer_pool;
    counter_set counters;
} mine;

/* A barrier that nobody sleeps in, so all leave within a microsecond. Google Benchmark's own wakes
 * threads one by one, tens of microseconds apart. */
static void meet(pass *self) {
    unsigned threads = mine.task.threads;
    unsigned last = (atomic_fetch_add(&self->arrivals, 1) / threads + 1) * threads;
    while (atomic_load(&self->arrivals) < last)
        sched_yield();
}

static void start_thread(pass *self, unsigned thread, uint64_t iterations) {
    const sample_setup *setup = &self->request->setup;
    mine.task = (workload_task){.counting = setup->counting,
                                .thread = thread,
                                .threads = (unsigned)setup->threads,
                                .seed = self->request->seed,
                                .trace = setup->trace,
                                .iterations = iterations};
    memcpy(mine.task.param, setup->param, sizeof setup->param);
    if (setup->cpus->len)
        pin_to(g_array_index(setup->cpus, int, thread));
    allocator_start_thread(setup->allocator);
    if (thread == 0 && self->observer.attempt_starts)
        self->observer.attempt_starts();
    if (self->pool->thread_start)
        self->pool->thread_start();
}

static void prepare(void *data, unsigned thread, uint64_t iterations) {
    pass *self = data;
    const workload *workload = self->workload;
    uint64_t warm_up = MAX(iterations / WARM_UP_SHARE, 1);
    start_thread(self, thread, warm_up + iterations);
    if (thread == 0 && workload->share)
        self->shared = workload->share(&mine.task);
    meet(self);

    mine.task.shared = self->shared;
    mine.state = g_aligned_alloc0(workload->state_size / CACHE_LINE_PAIR + 1, CACHE_LINE_PAIR,
                                  CACHE_LINE_PAIR);
    if (workload->set_up)
        workload->set_up(mine.state, &mine.task);
    mine.counters = counters_open();
    if (self->observer.pool_use_starts)
        self->observer.pool_use_starts();
    meet(self);

    mine.outer_pool = self->pool->push();
    mine.task.warming_up = true;
    workload->run(mine.state, &mine.task, warm_up);
    mine.task.warming_up = false;
}

static void mark_timing(pass *self, bool on) {
    struct rusage now, before = self->usage_before;
    getrusage(RUSAGE_SELF, &now);
    self->usage_before = now;
    self->result.page_faults = now.ru_minflt + now.ru_majflt - before.ru_minflt - before.ru_majflt;
    self->result.context_switches =
        now.ru_nvcsw + now.ru_nivcsw - before.ru_nvcsw - before.ru_nivcsw;
    if (self->observer.timing_changes)
        self->observer.timing_changes(on);
}

static double run(void *data, unsigned thread, uint64_t iterations) {
    pass *self = data;
    meet(self);
    if (thread == 0) {
        self->result.iterations = iterations;
        mark_timing(self, true);
    }
    meet(self);

    counters_start(&mine.counters);
    thread_result result = {.start = seconds_now()};
    result.ops = self->workload->run(mine.state, &mine.task, iterations);
    result.end = seconds_now();
    counters_finish(&mine.counters, result.counters);

    meet(self);
    if (thread == 0)
        mark_timing(self, false);
    result.cpu = current_cpu();
    self->result.threads[thread] = result;
    return result.end - result.start;
}

static void finish(void *data, unsigned thread) {
    pass *self = data;
    const GArray *cpus = self->request->setup.cpus;
    if (cpus->len && self->result.threads[thread].cpu != g_array_index(cpus, int, thread))
        child_fail("a thread was moved off CPU %d", g_array_index(cpus, int, thread));
    arpool_front_pop(self->pool, self->pool->pop, mine.outer_pool);
    meet(self);

    self->workload->tear_down(mine.state, &mine.task);
    meet(self);
    if (thread == 0 && self->workload->unshare)
        self->workload->unshare(&mine.task);
    meet(self);

    g_aligned_free(mine.state);
    if (self->pool->thread_end)
        self->pool->thread_end();
}

static void *lead(void *data) {
    static const gbench_stages stages = {prepare, run, finish};
    const sample_request *request = ((pass *)data)->request;
    gbench_run(&stages, data, request->setup.threads, request->iterations, request->setup.min_time);
    return NULL;
}

pass_result pass_run(const sample_request *request, const workload *workload,
                     const arpool_plugin *pool, const pass_observer *observer) {
    pass self = {request, workload, pool, observer ? *observer : (pass_observer){0},
                 .result.threads = g_new0(thread_result, request->setup.threads)};
    /* Thread 0 is new too: no pinning or pool is left from another pass, and none has the main
     * thread's malloc arena. */
    g_thread_join(g_thread_new("sample", lead, &self));

    double first_start = INFINITY, last_end = 0;
    for (int i = 0; i < request->setup.threads; i++) {
        const thread_result *each = &self.result.threads[i];
        first_start = MIN(first_start, each->start);
        last_end = MAX(last_end, each->end);
        self.result.ops += each->ops;
    }
    self.result.seconds = last_end - first_start;
    return self.result;
}
