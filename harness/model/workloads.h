/* The workloads that poolbench knows. */
#pragma once

#include "workloads/workload.h"

/* Null if there is none. */
static inline const workload *binding_find(const workload_binding *binding, const char *name) {
    const workload *const *each = binding->workloads;
    while (*each && strcmp((*each)->name, name) != 0)
        each++;
    return *each;
}

static inline size_t workload_param_count(const workload *self) {
    size_t count = 0;
    while (self->params && self->params[count].name)
        count++;
    return count;
}
