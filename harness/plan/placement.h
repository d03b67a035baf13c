/* Which CPU each measuring thread gets. Only the CPUs that this process may use count. */
#pragma once

#include "harness/plan/suite.h"

typedef struct {
    int cpus, cores, packages, numa_nodes;
    bool real; /* false under HWLOC_SYNTHETIC or HWLOC_XMLFILE, which are for --dry-run */
} machine_shape;

machine_shape placement_shape(void);

/* The most threads that a sweep goes to: the cores, or the length of a list of CPUs. */
int placement_sweep_limit(const setting *pin);

/* An array of int: the kernel's CPU number for each thread. It is empty if `pin` is "none", and
 * null if there are too few CPUs. */
GArray *placement_choose(const setting *pin, int threads);

/* Whether two of these CPUs are SMT siblings. */
bool placement_shares_core(const GArray *cpus);
