/* A run's files: the CSV, which gains a row for each sample, and the details beside it. */
#pragma once

#include "harness/analysis/dataset.h"
#include "harness/plan/plan.h"
#include "harness/results/writer.h"

typedef struct {
    const char *path;
    plan *plan;
    json_t *details;
    result_writer *writer;
    dataset *results; /* the rows so far, if the plan stops by precision */
    GHashTable
        *finished; /* for each contender of the plan, the set of rounds that it has rows for */
} journal;

/* Refuses to overwrite anything. With `resume`, continues the file if there is one, and gives the
 * plan that run's seed. `options` are those of `run`, to be stored. */
journal *journal_open(const char *path, bool resume, plan *plan, json_t *options);
void journal_close(journal *self);

bool journal_has(const journal *self, const planned_scenario *where, const planned_contender *who,
                 int round);

/* How many rounds each scenario had when the run was complete, so that resuming adds none. It is 0
 * before that, and once the run is asked for more. */
int journal_final_rounds(const journal *self, guint scenario);
void journal_set_final_rounds(journal *self, json_t *rounds);

/* Stores a sample's reply, or else its failure. False, having said why, if that was not possible.
 */
bool journal_add(journal *self, const planned_scenario *where, const planned_contender *who,
                 int round, const json_t *reply, const char *failure);
