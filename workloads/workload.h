/* The workload contract.
 *
 * A workload is one file in this folder. All of them are compiled together, once for each binding,
 * so a file starts its own names with the workload's. On every measuring thread the harness calls:
 *
 *     set_up      untimed, told how many iterations will follow in all
 *     run         twice, inside an outer pool: to warm up, then timed
 *     tear_down   untimed, after the outer pool's pop: proves the work with workload_require
 */
#pragma once

#include <arpool/detail/front.h>

enum { WORKLOAD_PARAMS = 2 };

typedef struct {
    const char *name; /* null ends the list */
    long standard, least, most;
} workload_param;

/* What one measuring thread is asked to do. */
typedef struct {
    long param[WORKLOAD_PARAMS]; /* in the order that the workload lists them */
    arpool_counting counting;
    unsigned thread, threads;
    uint64_t seed;
    uint64_t iterations;       /* of both runs together; the same on every thread */
    void *shared;              /* what `share` returned */
    const struct trace *trace; /* with WORKLOAD_REPLAYS_TRACE */
    bool warming_up;           /* during the first run */
} workload_task;

enum {
    WORKLOAD_SHARES_OBJECTS = 1 << 0, /* objects cross threads, so counts cannot be plain */
    WORKLOAD_IN_PAIRS = 1 << 1,       /* needs an even number of threads */
    WORKLOAD_REPLAYS_TRACE = 1 << 2,  /* has a scenario for each trace that the user names */
};

/* What a scenario asks of a pool, for the plan to leave out those that cannot do it in time. */
typedef struct {
    double ops;     /* in one iteration */
    double objects; /* made by set_up */
    long depth;
} workload_demand;

typedef struct workload {
    const char *name, *summary;
    workload_param params[WORKLOAD_PARAMS];
    unsigned traits;
    workload_demand (*demand)(const long *param); /* optional: else the first parameter is `ops` */

    size_t state_size; /* each thread gets this much, zeroed, on cache lines of its own */
    void (*set_up)(void *state, const workload_task *task);                       /* optional */
    uint64_t (*run)(void *state, const workload_task *task, uint64_t iterations); /* returns ops */
    void (*tear_down)(void *state, const workload_task *task);

    /* Optional, on thread 0: before any thread's set_up, and after every thread's tear_down. */
    void *(*share)(const workload_task *task);
    void (*unshare)(const workload_task *task);
} workload;

/* Defines a workload and lists it in its binding: WORKLOAD(fill) = {...}; */
#define WORKLOAD(identifier)                                                                       \
    static const workload identifier##_workload;                                                   \
    static const workload *const identifier##_listing                                              \
        __attribute__((used, section("poolbench_workloads"))) = &identifier##_workload;            \
    static const workload identifier##_workload

/* Marks a function that is timed: it has the binding's operations inlined, however many there are
 * in the file. */
#define WORKLOAD_TIMED static __attribute__((flatten, noinline))

/* Every workload, compiled against one pool or against a table of functions. */
typedef struct {
    const char *version; /* of the poolbench whose workloads these are */
    const arpool_plugin *pool;
    const workload *const *first, *const *end;
} workload_binding;

/* The `call` binding, which is part of poolbench, and the pool that it is to call. */
extern const workload_binding call_binding;
extern arpool_plugin called_pool;

/* Ends the sample, which then has no timing. */
ARPOOL_API ARPOOL_NORETURN void workload_fail(const char *format, ...)
    __attribute__((format(printf, 1, 2)));

#define workload_require(condition, ...) ((condition) ? (void)0 : workload_fail(__VA_ARGS__))
