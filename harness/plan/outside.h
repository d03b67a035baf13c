/* Workloads from the user's own C files. Each is compiled for the call binding, which poolbench
 * loads to know it, and again for each pool that it has inline. They last as long as the process.
 */
#pragma once

#include "harness/plan/pools.h"
#include "workloads/workload.h"

typedef struct {
    const workload *workload;
    char *file, *flag, *call_binding;
    GHashTable *inline_bindings; /* by the pool's flag */
} outside_workload;

/* Compiles the file and makes its workload known. Refuses one that breaks the contract. */
const workload *outside_load(const char *file);

/* Null for a shipped workload. */
const outside_workload *outside_find(const workload *workload);

/* The shipped workloads, and then those loaded so far. Free the array. */
GPtrArray *known_workloads(void);

/* The module that holds both, which is compiled at the first call. The pool must have a flag. */
const char *outside_inline_binding(const outside_workload *self, const pool_info *pool);
