/* One unbroken run of a workload, for those who watch it from outside. */
#pragma once

#include "harness/sample/team.h"

typedef struct {
    double seconds;            /* to be watched, or else ... */
    uint64_t iterations;       /* ... this many, after as many to warm up */
    void (*watch)(bool is_on); /* optional: on thread 0, while the others wait */
} pass_options;

/* Returns the operations that were watched. */
uint64_t pass_run(const team_options *team, pass_options options);
