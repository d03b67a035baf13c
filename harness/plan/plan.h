/* A suite, worked out: every scenario, who runs in it, for how many rounds, in what order. Making
 * the plan refuses anything that is wrong, so that nothing is after measuring has begun. */
#pragma once

#include "harness/model/request.h"
#include "harness/plan/pools.h"
#include "harness/plan/suite.h"
#include "harness/plan/traces.h"

typedef struct {
    const pool_info *pool;
    binding_kind binding;
} planned_contender;

typedef struct {
    sample_setup setup;
    char *params;               /* as in the results: "size=256" */
    const planned_trace *trace; /* null unless the workload replays one */
    double timeout;
    GArray *contenders;
} planned_scenario;

typedef struct {
    GPtrArray *scenarios, *traces;
    int rounds;
    uint32_t seed;
    json_t *left_out;                 /* an array of {impl, workload, params, reason} */
    GHashTable *by_label, *omissions; /* so that neither a scenario nor a reason is listed twice */
} plan;

plan *plan_new(const suite *suite, pool_catalog *catalog);
void plan_free(plan *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(plan, plan_free)

/* --shard I/N: keeps one of every N scenarios. */
void plan_keep_shard(plan *self, const char *shard);

void plan_leave_out(plan *self, const char *impl, const planned_scenario *where,
                    const char *reason);

/* Takes a pool out of every scenario. */
void plan_drop_pool(plan *self, const pool_info *pool, const char *reason);

/* "fill size=256, plain, jemalloc, 2 threads": unique within a plan. */
char *scenario_label(const planned_scenario *self);
workload_demand scenario_demand(const planned_scenario *self);

double iteration_seconds(const planned_scenario *where, const pool_info *pool);

/* A guess at how long one sample takes, from the start of its process to the end. */
double sample_seconds(const planned_scenario *where, const planned_contender *who);

/* Fills `order` with the contenders' indexes for a round, counted from 0. */
void round_order(guint *order, guint contenders, int round, uint32_t seed);

/* --dry-run */
void plan_print(const plan *self);
void plan_say_left_out(const plan *self);

/* "45 s", "12 min" or "3.5 h" */
char *duration_text(double seconds);
