/* Times every pop, less what reading the clock costs. A pool that releases later can pause in any
 * call, so its other calls are timed too, and count towards the maximum. */
#include "harness/sample/observers.h"
#include "harness/support/values.h"

#include <math.h>
#include <stdatomic.h>

/* Exact up to 128 ns, then 64 buckets for each doubling: within 0.8% of the middle. */
enum { PRECISION_BITS = 6, STEPS = 1 << PRECISION_BITS, BUCKETS = 40 * STEPS };

typedef struct {
    uint64_t pops, total_ns, max_ns;
    uint64_t buckets[BUCKETS];
} histogram;

/* A pool's functions take no context, so the pass that is running is found here. */
static struct pause_pass {
    const arpool_plugin *pool;
    atomic_bool recording;
    histogram *total;
    GMutex merging;
} * current;

static _Thread_local histogram *mine;
static _Thread_local bool in_call;

static uint64_t now_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

static void record(histogram *into, uint64_t ns) {
    unsigned shift = MAX(g_bit_storage(ns), PRECISION_BITS + 1) - (PRECISION_BITS + 1);
    into->buckets[MIN((uint64_t)shift * STEPS + (ns >> shift), BUCKETS - 1)]++;
    into->pops++;
    into->total_ns += ns;
    into->max_ns = MAX(into->max_ns, ns);
}

/* NAN unless there are enough pops for one to lie above it. */
static double percentile(const histogram *of, double share) {
    if ((double)of->pops * (1 - share) < 1 - 1e-9 && share > 0.5)
        return NAN;
    unsigned bucket = 0;
    for (uint64_t seen = 0; (double)(seen += of->buckets[bucket]) < share * (double)of->pops;)
        bucket++;
    unsigned shift = MAX(bucket / STEPS, 1) - 1;
    uint64_t lowest = (uint64_t)(bucket - shift * STEPS) << shift;
    return MIN((double)lowest + ((double)(UINT64_C(1) << shift) - 1) / 2, (double)of->max_ns);
}

/* A call inside a dealloc is part of the pause around it. Returns 0 if this one is not timed. */
static uint64_t begin_call(void) {
    if (in_call || !mine || !atomic_load_explicit(&current->recording, memory_order_relaxed))
        return 0;
    in_call = true;
    return now_ns();
}

static void timed_pop(void *token) {
    uint64_t start = begin_call();
    current->pool->pop(token);
    if (start) {
        record(mine, now_ns() - start);
        in_call = false;
    }
}

static void end_other_call(uint64_t start) {
    if (start) {
        uint64_t ns = now_ns() - start;
        mine->max_ns = MAX(mine->max_ns, ns);
        in_call = false;
    }
}

static void *timed_push(void) {
    uint64_t start = begin_call();
    void *token = current->pool->push();
    end_other_call(start);
    return token;
}

static void timed_autorelease(void *object) {
    uint64_t start = begin_call();
    current->pool->autorelease(object);
    end_other_call(start);
}

/* Only the harness calls this, so it is no pause that a program would see. */
static void untimed_catch_up(void) {
    in_call = true;
    current->pool->catch_up();
    in_call = false;
}

/* Without the optional functions, every entry goes through autorelease. */
static void time_other_calls(arpool_plugin *called) {
    called->push = timed_push;
    called->autorelease = timed_autorelease;
    called->catch_up = untimed_catch_up;
    called->autorelease_all = NULL;
    called->defer = NULL;
    called->offer = NULL;
    called->claim = NULL;
}

static void thread_start(void) {
    mine = g_new0(histogram, 1);
    if (current->pool->thread_start)
        current->pool->thread_start();
}

static void thread_end(void) {
    if (current->pool->thread_end)
        current->pool->thread_end();
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&current->merging);
    histogram *total = current->total;
    for (int i = 0; i < BUCKETS; i++)
        total->buckets[i] += mine->buckets[i];
    total->pops += mine->pops;
    total->total_ns += mine->total_ns;
    total->max_ns = MAX(total->max_ns, mine->max_ns);
    g_clear_pointer(&mine, g_free);
}

static void set_recording(bool on) {
    current->recording = on;
}

/* What an empty interval reads. The mean, because the clock may tick more coarsely than that; the
 * least of several, because an interrupt only ever adds. */
static double clock_cost(void) {
    enum { BATCHES = 16, READINGS = 512 };
    uint64_t min = UINT64_MAX;
    for (int batch = 0; batch < BATCHES; batch++) {
        uint64_t total = 0;
        for (int i = 0; i < READINGS; i++) {
            uint64_t start = now_ns();
            total += now_ns() - start;
        }
        min = MIN(min, total);
    }
    return (double)min / READINGS;
}

static double less_clock(double ns, double clock) {
    return ns < clock ? 0 : ns - clock;
}

void observe_pauses(team_options team, double seconds, bool splits_cost, json_t *reply) {
    const arpool_plugin pool = team.task.pool;
    histogram total = {0};
    current = &(struct pause_pass){&pool, .total = &total};
    team.task.pool.pop = timed_pop;
    team.task.pool.thread_start = thread_start;
    team.task.pool.thread_end = thread_end;
    if (pool.catch_up)
        time_other_calls(&team.task.pool);
    uint64_t ops = pass_run(&team, (pass_options){seconds, .watch = set_recording});
    current = NULL;
    if (!total.pops)
        return;

    double clock = clock_cost();
    reply_set(reply, "clock_ns", clock);
    reply_set(reply, "pause_p50_ns", less_clock(percentile(&total, 0.5), clock));
    reply_set(reply, "pause_p99_ns", less_clock(percentile(&total, 0.99), clock));
    reply_set(reply, "pause_p999_ns", less_clock(percentile(&total, 0.999), clock));
    reply_set(reply, "pause_max_ns", less_clock((double)total.max_ns, clock));

    /* A pop that is shorter than the clock's own cost hides in it, and cannot be split off. */
    double mean = (double)total.total_ns / (double)total.pops - clock;
    double drain = mean * (double)total.pops / (double)ops;
    double ns_per_op = member_number(reply, "ns_per_op");
    if (splits_cost && !pool.catch_up && mean > clock && drain < ns_per_op) {
        reply_set(reply, "drain_ns", drain);
        reply_set(reply, "fill_ns", ns_per_op - drain);
    }
}
