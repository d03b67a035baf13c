/* What a recorded program spends on its objects, and what it would gain. All are shares of its CPU
 * time, measured against the contender that replays it as it really ran. NAN stands for unknown. */
#pragma once

#include "harness/analysis/comparison.h"

typedef struct {
    double pools, objects;  /* the second is counting and allocation */
    double replay_overhead; /* of that contender's cost, not of the program's */
} program_shares;

typedef struct {
    double saving;
    verdict verdict;
} program_gain;

/* That contender, if the scenario has a timing of it on one thread. */
const contender *recorded_contender(const scenario *self);

program_shares shares_of(const contender *recorded);

/* Had the program used the subject's pool, binding, counting and allocator. */
program_gain gain_of(const comparison *self, const contender *subject);
