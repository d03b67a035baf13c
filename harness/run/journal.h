/* A run's files: the CSV, which gains a row for each sample, and the details beside it. */
#pragma once

#include "harness/plan/plan.h"
#include "harness/results/writer.h"

typedef struct {
    const char *path;
    char *run;
    result_writer *writer;
    GHashTable *finished; /* the samples that a resumed file already has */
    size_t failures;
} journal;

/* Refuses to overwrite anything. With `resume`, continues the file if there is one, and gives the
 * plan that run's seed. `arguments` are those of `run`, for the command that repeats it. */
journal *journal_open(const char *path, bool resume, plan *plan, const GPtrArray *arguments);
void journal_close(journal *self);

bool journal_has(const journal *self, const planned_scenario *where, const planned_contender *who,
                 int round);

/* False, having said why, if the row could not be stored. */
bool journal_add(journal *self, const plan *plan, const planned_scenario *where,
                 const planned_contender *who, int round, const child_result *sample);
