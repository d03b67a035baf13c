/* The samples of a round take turns on the same CPUs, so that whatever the machine does hits them
 * all alike. They pass the turn among themselves, through a table in shared memory. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { MAX_SEATS = 64 };

typedef struct turn_table turn_table;

/* For the parent. `file` is to be each sample's standard input. */
turn_table *turns_new(unsigned seats, int *file);
void turns_free(turn_table *table);
uint64_t turns_passed(const turn_table *table);

/* Whether a sample is only waiting for others, and so is not the one that hangs. */
bool turns_is_waiting(const turn_table *table, unsigned seat);

/* Whether each turn starts with the predictor of indirect branches cleared. If not, samples whose
 * code lies at the same addresses make each other's calls up to a quarter dearer. */
bool turns_clear_predictor(void);

/* For a sample. Between begin and end, its threads run only in its own turns. */
void turns_sit(unsigned seat);

/* On one thread. Waits until every sample is ready. The turn goes to `threads` threads at a time.
 */
void turns_begin(unsigned threads);

/* On each of those threads. */
void turns_await(void);

/* On one thread. The turn goes to the sample that has done the smallest share of its work. */
void turns_pass(double share_done);

/* On one thread: passes the turn for good, and waits until every sample has. */
void turns_end(void);
