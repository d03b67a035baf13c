#include "harness/sample/team.h"

#include "harness/sample/gbench.h"
#include "harness/sample/pinning.h"
#include "harness/sample/reported.h"
#include "harness/sample/scatter.h"
#include "workloads/support/objects.h"

#include <ck_pr.h>
#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/resource.h>

typedef struct {
    const team_options *options;
    double (*body)(member *, void *);
    void *data, *shared;
    member **members;
    pthread_barrier_t sleepers;
    atomic_ulong arrivals;
    GMutex reporting;
} team;

struct member {
    workload_task task; /* first, so that it leads back to the member */
    team *team;
    void *outer_pool;
    GPtrArray *scattered;
    json_t *reported;
    double start;
    timing last;
    double paused, paused_on_cpu; /* the seconds of its latest run that are not timed */
    _Alignas(128) char state[];
};

unsigned member_index(const member *self) {
    return self->task.thread;
}

void team_sleep_until_all(member *self) {
    pthread_barrier_wait(&self->team->sleepers);
}

/* Nobody sleeps in it, so all leave within a microsecond. A pinned thread does not yield either:
 * that would hand a busy neighbour the CPU for milliseconds. */
void team_barrier(member *self) {
    team *all = self->team;
    if (all->options->sleeps) {
        team_sleep_until_all(self);
        return;
    }
    bool is_pinned = json_array_size(all->options->cpus);
    unsigned threads = MAX(self->task.threads, 1);
    unsigned long last = (atomic_fetch_add(&all->arrivals, 1) / threads + 1) * threads;
    while (atomic_load(&all->arrivals) < last)
        is_pinned ? ck_pr_stall() : (void)sched_yield();
}

static double thread_cpu_seconds(void) {
    return clock_seconds(CLOCK_THREAD_CPUTIME_ID);
}

static void catch_up(const member *self) {
    if (self->task.pool.catch_up)
        self->task.pool.catch_up();
}

void workload_pause(workload_task *task) {
    member *self = (member *)task;
    self->paused -= seconds_now();
    self->paused_on_cpu -= thread_cpu_seconds();
    task->is_paused = true;
}

void workload_resume(workload_task *task) {
    member *self = (member *)task;
    task->is_paused = false;
    self->paused_on_cpu += thread_cpu_seconds();
    self->paused += seconds_now();
}

void workload_report(workload_task *task, const char *name, double value) {
    reported_set(((member *)task)->reported, name, value);
}

/* This clock moves on only at the timer's interrupt. */
static long last_tick(void) {
    struct timespec tick;
    clock_gettime(CLOCK_MONOTONIC_COARSE, &tick);
    return tick.tv_nsec;
}

static long times_slept(void) {
    struct rusage usage;
    getrusage(RUSAGE_THREAD, &usage);
    return usage.ru_nvcsw;
}

/* Not inline: the warm-up must train the branch predictor on the very path that is timed. */
static __attribute__((noinline)) void iterate(member *self, uint64_t iterations) {
    team_barrier(self);
    long tick = last_tick();
    self->paused = self->paused_on_cpu = 0;
    double start = seconds_now();
    uint64_t ops =
        iterations ? self->team->options->workload->run(self->state, &self->task, iterations) : 0;
    catch_up(self);
    self->start = start + self->paused; /* as if it had paused first */
    self->last = (timing){seconds_now() - self->start, .ops = ops, .has_tick = last_tick() != tick};
    self->task.ops += ops;
    self->task.iterations += iterations;
}

static bool may_share_cpus(const member *self) {
    return self->task.threads > 1 && !json_array_size(self->team->options->cpus);
}

/* The warm-up has two halves, because a predictor that has seen the loop end only once can leave a
 * small pool a third dearer. So can a system call just before the timed part. */
static void time_own_part(member *self, uint64_t warm_up, uint64_t iterations) {
    iterate(self, warm_up / 2);
    warm_up -= warm_up / 2;
    long slept = times_slept();
    double cpu_start = thread_cpu_seconds(), warm_up_start = seconds_now();
    iterate(self, warm_up);
    iterate(self, iterations);
    double on_cpu = thread_cpu_seconds() - cpu_start;

    double share = (double)iterations / (double)(warm_up + iterations);
    self->last.on_cpu = fmin(on_cpu * share - self->paused_on_cpu, self->last.seconds);

    /* Time off the CPU is the contender's own if it went to sleep, or has too many threads. */
    double lost = self->start + self->last.seconds - warm_up_start - on_cpu;
    double usual_warm_up = on_cpu * (double)warm_up / (double)(warm_up + iterations) + self->paused;
    double lost_in_warm_up = fmax(0, self->start - warm_up_start - usual_warm_up);
    if (times_slept() == slept && !may_share_cpus(self))
        self->last.lost = fmax(0, lost - lost_in_warm_up - (self->paused - self->paused_on_cpu));
}

uint64_t member_ops(const member *self) {
    return self->task.ops;
}

timing member_timing(const member *self) {
    return self->last;
}

timing team_iterate(member *self, uint64_t warm_up, uint64_t iterations) {
    time_own_part(self, warm_up, iterations);
    team_barrier(self);
    double first_start = INFINITY, last_end = 0, longest_on_cpu = 0;
    timing whole = {0};
    for (unsigned i = 0; i < self->task.threads; i++) {
        const member *each = self->team->members[i];
        first_start = fmin(first_start, each->start);
        last_end = fmax(last_end, each->start + each->last.seconds);
        longest_on_cpu = fmax(longest_on_cpu, each->last.seconds - each->last.lost);
        whole.ops += each->last.ops;
        whole.has_tick |= each->last.has_tick;
    }
    team_barrier(self); /* before any thread overwrites its timing */
    whole.seconds = last_end - first_start;
    /* This includes a late start, when a thread was kept from its CPU in the barrier. */
    whole.lost = may_share_cpus(self) ? 0 : whole.seconds - longest_on_cpu;
    return whole;
}

void team_verify(member *self) {
    self->team->options->workload->verify(self->state, &self->task);
}

static double time_iterations(member *self, uint64_t iterations) {
    timing run = team_iterate(self, 0, iterations);
    return run.seconds - run.lost;
}

/* A short run that seems long enough is repeated, in case an interrupt made it so. */
double team_calibrate(member *self, double seconds) {
    const double beyond_doubt = 0.01;
    time_iterations(self, 1); /* the first use of anything costs more */
    for (uint64_t iterations = 1;; iterations *= 2) {
        double taken = time_iterations(self, iterations);
        if (taken >= seconds && taken < beyond_doubt)
            taken = fmin(taken, time_iterations(self, iterations));
        if (taken >= seconds)
            return taken / (double)iterations;
    }
}

static void prepare(void *data, unsigned thread) {
    team *all = data;
    const team_options *options = all->options;
    const workload *workload = options->workload;
    pin_thread(options->cpus, thread);
    GPtrArray *scattered = scatter_heap(options->layout);
    member *self = all->members[thread] = workload_pages(sizeof *self + workload->state_size);
    *self = (member){options->task, all, .scattered = scattered, .reported = json_object()};
    self->task.thread = thread;
    if (self->task.pool.thread_start)
        self->task.pool.thread_start();
    if (thread == 0 && workload->share)
        all->shared = workload->share(&self->task);
    team_sleep_until_all(self);

    self->task.shared = all->shared;
    if (workload->set_up)
        workload->set_up(self->state, &self->task);
    if (options->pool_use_starts)
        options->pool_use_starts(&self->task);
    self->outer_pool = self->task.pool.push();
    team_sleep_until_all(self);
}

static double run(void *data, unsigned thread) {
    team *all = data;
    char padding[1 + scatter_stack_offset(all->options->layout)];
    double seconds = all->body(all->members[thread], all->data);
    __asm__ volatile("" : : "r"(padding));
    return seconds;
}

static void finish(void *data, unsigned thread) {
    team *all = data;
    const workload *workload = all->options->workload;
    member *self = all->members[thread];
    const arpool_plugin *pool = &all->options->task.pool;
    arpool_front_pop(pool, pool->pop, self->outer_pool);
    catch_up(self);
    team_sleep_until_all(self);
    if (workload->tear_down)
        workload->tear_down(self->state, &self->task);
    team_sleep_until_all(self);
    if (thread == 0 && workload->unshare)
        workload->unshare(&self->task);
    team_sleep_until_all(self);
    if (pool->thread_end)
        pool->thread_end();
    if (all->options->pool_use_ends)
        all->options->pool_use_ends(self, all->data);
    g_mutex_lock(&all->reporting);
    if (all->options->reported)
        reported_merge(all->options->reported, self->reported);
    json_decref(self->reported);
    g_mutex_unlock(&all->reporting);
    g_ptr_array_unref(self->scattered);
    free(self);
}

static void *lead(void *data) {
    static const gbench_stages stages = {prepare, run, finish};
    gbench_run(&stages, data, (int)((team *)data)->options->task.threads);
    return NULL;
}

void team_run(const team_options *options, double (*body)(member *, void *), void *data) {
    g_autofree member **members = g_new0(member *, options->task.threads);
    team all = {options, body, data, .members = members};
    live_objects_use_pool(&options->task.pool);
    pthread_barrier_init(&all.sleepers, NULL, options->task.threads);
    /* Thread 0 is new too: no pinning or pool is left from another pass, and none has the main
     * thread's malloc arena. */
    g_thread_join(g_thread_new("sample", lead, &all));
    pthread_barrier_destroy(&all.sleepers);
}
