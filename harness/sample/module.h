/* Loads a pool. Only a child process does this. */
#pragma once

#include "harness/process/child.h"
#include "workloads/workload.h"

typedef struct {
    const arpool_plugin *pool;
    const workload_binding *inline_binding; /* null if it has none */
} pool_module;

/* Loads, validates and configures the job's pool. Fails the child if anything is wrong. */
pool_module module_open(const child_job *job);

/* The same, and runs its process_start. */
pool_module module_load(const child_job *job);

/* Null if the binding lacks it. */
const workload *binding_find(const workload_binding *binding, const char *name);
