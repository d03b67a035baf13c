/* One sample, in a process of its own. */
#pragma once

#include "harness/model/request.h"
#include "harness/sample/module.h"

/* Returns its columns of the results. */
json_t *sample_take(const char *pool_path, const char *settings, sample_request request);
