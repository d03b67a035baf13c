/* The trivial model of one thread's pools: an array of entries and an array of marks in it. Each
 * operation is done to the model and to the pool, and any difference fails the trial.
 *
 * The pop of a pool that releases later only makes entries due. They may then be released at any
 * time, and must have been when catch_up or thread_end returns. */
#pragma once

#include "harness/check/trial.h"

typedef struct model model;

/* For the calling thread. It lasts as long as the trial's process. */
model *model_new(const trial_options *options, bool may_use_no_pool);

void model_perform(model *self, const script_step *step);
/* The calling thread is about to work on this model's stack. */
void model_resume(model *self);

void *model_last_popped(const model *self);

/* From now on, everything pending is due. */
void model_thread_ends(model *self);

/* Has a pool that releases later catch up, and requires that it did. */
void model_catch_up(model *self);

/* The last comparison, once the thread has done or ended. */
void model_finish(model *self);
