/* Passes that watch a pool from outside, through its table of functions. They run after the
 * throughput pass, which they cannot disturb, and add their columns to the sample's reply. */
#pragma once

#include "harness/sample/pass.h"

/* Only a cost that was itself measured through calls can be split into fill and drain. */
void observe_pauses(team_options team, double seconds, bool splits_cost, json_t *reply);
void observe_memory(team_options team, json_t *reply);

/* For the contender that replays a trace as its program ran. */
void observe_replay_parts(team_options team, double seconds, json_t *reply);

/* These two have a process of their own. The first needs a heap that no other pass has grown, and
 * the second watches the binding that is timed. */
void observe_resident(team_options team, uint64_t iterations, json_t *reply);
void observe_instructions(team_options team, uint64_t iterations, json_t *reply);
