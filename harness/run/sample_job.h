/* Starting the process that measures one contender in one scenario. */
#pragma once

#include "harness/model/request.h"
#include "harness/plan/plan.h"

/* Completes the request, and takes the job's input and wrapper. */
child sample_job_start(const planned_scenario *where, const planned_contender *who,
                       sample_request request, const job *extras);

double sample_timeout(const planned_scenario *where, const planned_contender *who);

/* For each operation, over a fixed number of iterations. If that fails, `failure` says why. */
double count_instructions(const planned_scenario *where, const planned_contender *who,
                          char **failure);

/* The peak growth of resident memory, in bytes. NAN if the contender cannot be watched, or if
 * `failure` says why. */
double measure_resident(const planned_scenario *where, const planned_contender *who,
                        char **failure);
