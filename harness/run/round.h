/* One round of a scenario: a fresh process for each contender, all taking turns. */
#pragma once

#include "harness/plan/plan.h"

/* A contender in a scenario, over the whole run. */
typedef struct {
    const planned_contender *who;
    int timeouts_in_a_row;
    bool failure_said;
    double instructions; /* for each operation; 0 until they are counted */
    bool has_resident;
    double resident_bytes;

    /* Of the latest round: one or the other. */
    json_t *reply;
    char *failure;
} entrant;

typedef struct {
    const planned_scenario *where;
    uint32_t seed, layout;
    guint max_together; /* lowered if the system runs out of memory */
    double stretch;     /* of the latest round's samples, over min-time; at first 0 */
} round_options;

/* Gives each entrant a reply or a failure. They start in the order given. */
void round_run(round_options *options, entrant *const *entrants, guint count);
