/* The two halves of a trace's description. Each is given every event, once the state has had it.
 * To finish one adds its members to the description, and frees it. */
#pragma once

#include "harness/trace/state.h"

#include <jansson.h>

/* How pools are used. */
typedef struct pool_survey pool_survey;

pool_survey *pool_survey_new(void);
void pool_survey_add(pool_survey *self, const trace_state *state, trace_event event);
void pool_survey_finish(pool_survey *self, const trace_state *state, json_t *description);

/* How objects live and die. */
typedef struct life_survey life_survey;

life_survey *life_survey_new(void);
void life_survey_add(life_survey *self, const trace_state *state, trace_event event);
void life_survey_finish(life_survey *self, const trace_state *state, json_t *description);
