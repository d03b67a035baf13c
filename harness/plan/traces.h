/* The traces that a run replays. Each is read once here, so that a bad one is refused at once. */
#pragma once

#include "harness/plan/inputs.h"
#include "harness/plan/suite.h"

typedef struct {
    char *name, *path;
    char *steps_path; /* where samples find it decoded */
    unsigned traits;  /* that it adds to the workload's */
    workload_demand demand;
    json_t *description;
} planned_trace;

/* Those of --trace, or else of the section's `trace` key. `known` gains the new ones, and owns all.
 * For a workload that replays nothing, the result holds one null. */
GPtrArray *traces_select(GPtrArray *known, inputs *watched, const suite *suite,
                         const section *section);

void planned_trace_free(void *data);

/* For a run's details. */
json_t *traces_to_json(const GPtrArray *known);
