/* Which CPU each measuring thread gets. Only the CPUs that this process may use count. */
#pragma once

#include "harness/model/setup.h"

typedef struct {
    int cpus, cores, packages, numa_nodes;
    bool real; /* false under HWLOC_SYNTHETIC or HWLOC_XMLFILE, which are for --dry-run */
} machine_shape;

machine_shape placement_shape(void);

/* Refuses a policy or a list of CPUs that cannot be used. */
void placement_check(const char *pin, const char *origin);

/* The most threads that a sweep goes to: the cores, or the length of a list of CPUs. */
int placement_sweep_limit(const char *pin);

/* An array with the kernel's CPU number for each of the setup's threads; empty if they are not
 * pinned. Refuses more threads than there are CPUs. */
json_t *placement_require(const setup *self);

/* Whether two of these CPUs are SMT siblings. */
bool placement_shares_core(const json_t *cpus);

/* Whether threads on these CPUs, or unpinned ones, can be on both fast and slow cores. */
bool placement_mixes_kinds(const json_t *cpus);
