/* Passes that watch a pool from outside, through its table of functions. They run after the
 * throughput pass, which they cannot disturb, and add their columns to the sample's reply. */
#pragma once

#include "harness/sample/pass.h"

/* Only a cost that was itself measured through calls can be split into fill and drain. */
void observe_pauses(pass_options options, bool splits_cost, json_t *reply);
void observe_memory(pass_options options, json_t *reply);
