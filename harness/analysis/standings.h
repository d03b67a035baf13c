/* The answer of a comparison: each pool's mean over the scenarios, who leads, and where it loses.
 */
#pragma once

#include "harness/analysis/comparison.h"

typedef struct {
    const contender *like; /* has the name and the binding */
    mean_ratio speedup;
    double cost;
    guint timed; /* scenarios behind the cost */
} standing;

typedef struct {
    const contender *leader, *rival;
    estimate lead; /* of the rival */
} loss;

/* For sorting, the worst first. */
int loss_order(const void *a, const void *b);

/* Pools are ranked within one binding. */
typedef struct {
    const char *binding;
    guint scenarios;
    GArray *standings;      /* fastest first; then those with few scenarios, and the floor */
    const standing *leader; /* null if no pool has a timing */
    const standing *next;   /* its closest rival; null if it met none */
    mean_ratio lead;        /* over that rival, in the scenarios that both have */
    GArray *losses;         /* to the fastest rival of each scenario, the worst first */
} binding_standings;

/* An array of binding_standings, inline first. */
GArray *standings_of(const comparison *self);

/* Null if that name and binding has no timing in a scenario that counts. */
const standing *standings_find(const GArray *all, const contender *like);

/* Whether the leader is shown to be faster than its closest rival. */
bool standings_have_winner(const binding_standings *self);
