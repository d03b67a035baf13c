/* A suite, worked out: every scenario, who runs in it, for how many rounds, in what order. Making
 * the plan refuses anything that is wrong, so that nothing is after measuring has begun. */
#pragma once

#include "harness/model/omission.h"
#include "harness/plan/outside.h"
#include "harness/plan/pools.h"
#include "harness/plan/suite.h"
#include "harness/plan/traces.h"

enum { MAX_SCENARIOS = 20000 };

typedef struct {
    setup setup; /* all that it is measured with */
    const pool_info *pool;
    const char *module; /* the pool's, or one that has the pool inline in an outside workload */
    bool has_layouts;   /* of that module */
} planned_contender;

typedef struct {
    setup setup; /* without the axes that all its contenders fix */
    json_t *params;
    const workload *workload;
    const outside_workload *outside; /* null for a shipped one */
    const planned_trace *trace;      /* null unless the workload replays one */
    workload_demand demand;
    unsigned measure; /* MEASURE_ flags */
    double timeout;   /* 0 for the default */
    GArray *contenders;
} planned_scenario;

typedef struct {
    pool_catalog *catalog;
    GPtrArray *scenarios, *traces;
    GArray *omissions;
    int min_rounds, max_rounds;
    double precision;  /* the half-width of an interval in percent; 0 if the rounds are fixed */
    double time_limit; /* for each scenario; 0 for the default */
    uint32_t seed;
    GHashTable *index; /* of the scenarios, while the plan is made */
    GHashTable *swept; /* the names of the settings that some pool has, likewise */
} plan;

plan *plan_new(const suite *suite, pool_catalog *catalog);
void plan_free(plan *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(plan, plan_free)

/* In expand.c: adds a scenario for each combination of a section's values. */
void plan_add_section(plan *self, const suite *suite, const section *section);

/* Adds the contenders that can run the scenario, and notes the others. `bindings` are axis values.
 * A scenario that the plan already has gains the new contenders. */
void plan_add(plan *self, const planned_scenario *added, const GPtrArray *pools,
              const GPtrArray *bindings, bool allow_slow);

/* --shard I/N: keeps one of every N scenarios. */
void plan_keep_shard(plan *self, const char *shard);

/* Takes a pool that breaks a rule out of every scenario. */
void plan_drop_pool(plan *self, const pool_info *pool, const char *reason);

static inline unsigned scenario_traits(const planned_scenario *self) {
    return self->workload->traits | (self->trace ? self->trace->traits : 0);
}

static inline const planned_contender *contender_at(const planned_scenario *where, guint index) {
    return &g_array_index(where->contenders, planned_contender, index);
}

/* In schedule.c. */
void plan_choose_rounds(plan *self, const suite *suite);
double plan_time_limit(const plan *self, const planned_scenario *where);

/* The longest that a scenario takes, if a round takes `pace` seconds. */
double plan_expected_seconds(const plan *self, const planned_scenario *where, double pace);

/* Guesses at the time of one iteration and of one round, and at a sample's memory. */
double iteration_seconds(const planned_scenario *where, const planned_contender *who);
double round_seconds(const planned_scenario *where);
double sample_bytes(const planned_scenario *where, const planned_contender *who);

/* Fills `order` with the contenders' indexes for a round, counted from 0. */
void round_order(guint *order, guint contenders, int round, uint32_t seed);

/* --dry-run */
void plan_print(const plan *self);
void plan_say_left_out(const plan *self);

/* "45 s", "12 min" or "3.5 h" */
char *duration_text(double seconds);
