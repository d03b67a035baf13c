/* Loads a pool or a binding. Each call fails the process if anything is wrong. */
#pragma once

#include "workloads/workload.h"

#include <jansson.h>

typedef struct {
    const arpool_plugin *pool;
    const workload_binding *binding; /* the inline one; null if it has none */
    void *library;
} pool_module;

/* Loads, validates and configures it. Its process_start is the caller's to run. */
pool_module module_open(const char *path, const char *settings);

const workload_binding *module_open_binding(const char *path);

/* The paths of the module, and of the libraries that came with it. */
json_t *module_files(pool_module module);
