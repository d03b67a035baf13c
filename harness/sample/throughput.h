/* The timed pass: slices of a workload, in turn with the round's other samples. */
#pragma once

#include "harness/sample/team.h"

/* Adds its columns to the reply. */
void measure_throughput(const team_options *team, const sample_request *request, json_t *reply);
