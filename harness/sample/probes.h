/* Passes that watch a pool from outside, through its table of functions. They run after the
 * throughput pass, which they cannot disturb, and add their columns to the sample's reply. */
#pragma once

#include "harness/sample/pass.h"

void probe_pauses(const sample_request *request, const arpool_plugin *pool, double ns_per_op,
                  json_t *reply);
void probe_memory(const sample_request *request, const arpool_plugin *pool, json_t *reply);
