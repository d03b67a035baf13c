/* What pool, counting and allocator each give: the way from a scenario's baseline to a whole
 * configuration, through the contenders that lie between them. */
#pragma once

#include "harness/analysis/comparison.h"

typedef enum { PART_POOL, PART_COUNTING, PART_ALLOCATOR, PART_COUNT } part;

#define PART_BIT(which) (1U << (which))

typedef struct {
    const contender *to;
    unsigned changed; /* the parts; all of them in the first step, which is the baseline */
    estimate speedup; /* over the step before */
} breakdown_step;

typedef struct {
    breakdown_step steps[1 + PART_COUNT];
    size_t count;
} breakdown;

/* One for each scenario and binding in which a contender has another counting or allocator than the
 * baseline. They are in scenario order, inline first. */
GArray *breakdowns_of(const comparison *self);

static inline const contender *breakdown_end(const breakdown *self) {
    return self->steps[self->count - 1].to;
}

/* It has an interval, and that does not clear 1. */
static inline bool shows_no_change(estimate speedup) {
    return !isnan(speedup.low) && verdict_on(speedup, 0) == VERDICT_INCONCLUSIVE;
}

/* Whether the two differ in counting or allocator, so that a ratio is not one between pools. */
bool differ_beyond_pool(const contender *a, const contender *b);

/* Such as "dedup:look-back=1" or "atomic". It lasts. */
const char *part_value(const contender *self, part which);
