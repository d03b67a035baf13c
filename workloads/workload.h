/* The workload contract.
 *
 * A workload is one file: in this folder, or given as `--workload FILE.c`. It is compiled together
 * with others and with a pool, so it starts its own names with the workload's. On every measuring
 * thread the harness calls:
 *
 *     set_up      untimed
 *     run         any number of times, timed or not, inside an outer pool
 *     verify      after each timed run, with that pool still open: proves that the work is done.
 *                 A pool that releases later has caught up by then, inside the timed part
 *     tear_down   after that pool's pop
 */
#pragma once

#include <arpool/detail/front.h>

typedef struct {
    const char *name;
    long default_value, min, max;
} workload_param;

#define PARAMS(...) ((const workload_param[]){__VA_ARGS__, {0}})

/* What one measuring thread is asked to do, and has done so far. */
typedef struct workload_task {
    arpool_plugin pool; /* what the call binding calls */
    const long *param;  /* in the order that the workload lists them */
    arpool_counting counting;
    unsigned thread, threads;
    uint64_t seed;
    const struct trace *trace; /* with WORKLOAD_REPLAYS_TRACE */
    void *shared;              /* what `share` returned */

    uint64_t iterations, ops; /* of the runs that have returned */
    uint64_t deaths;          /* of the fresh objects that it made */
    bool is_paused;           /* see workload_pause */
} workload_task;

enum {
    WORKLOAD_SHARES_OBJECTS = 1 << 0, /* objects cross threads, so counts cannot be plain */
    WORKLOAD_IN_PAIRS = 1 << 1, /* needs an even number of threads, which wait for each other */
    WORKLOAD_REPLAYS_TRACE = 1 << 2, /* has a scenario for each trace that the user names */
    WORKLOAD_USES_NO_POOL = 1 << 3,
    WORKLOAD_ONLY_MALLOCS = 1 << 4, /* nothing that it allocates can come from the nursery */
    WORKLOAD_NEEDS_POOL = 1 << 5,   /* it uses objects that only a pool keeps alive */
    WORKLOAD_IS_REALISTIC = 1 << 6, /* its counts are atomic by default, as a real runtime's are */
    WORKLOAD_NEEDS_STACKS = 1 << 7,
    WORKLOAD_NEEDS_PROMPT_POP = 1 << 8, /* a pool that releases later cannot run it */
    WORKLOAD_ALLOWS_HELPERS = 1 << 9,   /* its objects may die on a pool's helper thread */
};

/* What a scenario asks of a pool, for the plan to leave out those that cannot do it in time. */
typedef struct {
    double ops;     /* in one iteration */
    double objects; /* made by set_up */
    long depth;
    double bytes; /* optional: the most that a thread needs */
} workload_demand;

/* Of the functions, only `run` and `verify` are required. */
typedef struct workload {
    const char *name, *summary;
    const workload_param *params;
    unsigned traits;
    workload_demand (*demand)(const long *param); /* without it, the first parameter is `ops` */

    size_t state_size; /* each thread gets this much, zeroed, on cache lines of its own */
    void (*set_up)(void *state, workload_task *task);
    uint64_t (*run)(void *state, workload_task *task, uint64_t iterations); /* returns ops */
    void (*verify)(void *state, workload_task *task); /* once every thread's run has returned */
    void (*tear_down)(void *state, workload_task *task);

    /* On thread 0: before any thread's set_up, and after every thread's tear_down. */
    void *(*share)(workload_task *task);
    void (*unshare)(workload_task *task);
} workload;

/* Defines the workload of the file identifier.c: WORKLOAD(fill) = {...}; */
#define WORKLOAD(identifier) static const workload identifier##_workload __attribute__((unused))

/* Marks a function that is timed: it has the binding's operations inlined, however many there are
 * in the file. */
#define WORKLOAD_TIMED static __attribute__((flatten, noinline))

/* Workloads, compiled against one pool or against the task's table of functions. */
typedef struct {
    const char *version;              /* of the poolbench whose workloads these are */
    const arpool_plugin *pool;        /* null in the call binding */
    const workload *const *workloads; /* null-terminated */
    bool is_direct; /* they are written straight on a library, so there is no call binding */
} workload_binding;

ARPOOL_API const workload_binding poolbench_binding;

#define DIRECT_BINDING(pool, ...)                                                                  \
    const workload_binding poolbench_binding = {                                                   \
        POOLBENCH_VERSION, pool, (const workload *const[]){__VA_ARGS__, NULL}, .is_direct = true}

/* What a run does between these is not timed. They take the task that the run was given, and each
 * makes a system call. */
ARPOOL_API void workload_pause(workload_task *task);
ARPOOL_API void workload_resume(workload_task *task);

/* Sets a counter of the workload's own, from `verify` or `tear_down`, with the task that it was
 * given. The results have the last value, as a mean over the threads. */
ARPOOL_API void workload_report(workload_task *task, const char *name, double value);

/* Ends the sample, which then has no timing. */
ARPOOL_API ARPOOL_NORETURN void workload_fail(const char *format, ...)
    __attribute__((format(printf, 1, 2)));

#define workload_require(condition, ...) ((condition) ? (void)0 : workload_fail(__VA_ARGS__))
