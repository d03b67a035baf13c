/* Results in memory: scenarios, the contenders in each, and their samples. */
#pragma once

#include "harness/analysis/statistics.h"
#include "harness/model/omission.h"
#include "harness/results/row.h"

/* What analysis keeps of a row that has a timing. */
typedef struct {
    const char *run, *thread_shares, *counters;
    int round;
    double metrics[]; /* totals are per operation here */
} sample;

typedef struct scenario scenario;

typedef struct contender {
    setup setup; /* all that it was measured with */
    const scenario *scenario;
    axis_set fixed;   /* the axes at which it may differ from its scenario */
    const char *name; /* its impl, and its build if the results have several of that */
    const char *compiler;
    bool is_floor;    /* releases at once: shows the least that a workload costs, and is no pool */
    bool is_recorded; /* replays a trace on what its program really used */
    const char *heap_timeline; /* null if it was not measured */
    GPtrArray *samples;
    json_t *counters;    /* medians of the workload's own, by name; null if it has none */
    sample *medians;     /* null if no sample has a timing */
    const char *failure; /* the status of a failed sample */
    int failures;

    /* Set by a comparison. */
    const struct contender *baseline; /* may be null, or the contender itself */
    int pairs;
    estimate speedup;
} contender;

/* The host is part of a scenario, so different hosts are never pooled. */
struct scenario {
    setup setup;
    json_t *params;
    GPtrArray *contenders;
};

typedef struct {
    GPtrArray *scenarios;
    GPtrArray *contenders;  /* of all the scenarios */
    axis_set varying;       /* between the scenarios */
    const char *first_pool; /* null if only the floor has a timing */
    size_t repeats;         /* rows that were given more than once, and counted once */
    json_t *details;        /* an array: what the JSON beside each file holds */
    json_t *traces;         /* their descriptions, by name */
    GArray *omissions;

    GHashTable *scenario_index, *contender_index, *failed_rounds;
    GStringChunk *lists;
} dataset;

dataset *dataset_new(void);
contender *dataset_add(dataset *self, const result_row *row);

/* A dataset with everything sorted, named and summed up. Refuses faulty files, files without rows,
 * and two different samples for one round. */
dataset *dataset_load(const char *const *paths);

/* Frees the other contenders of a loaded dataset, and the scenarios and traces left without any. */
void dataset_keep_if(dataset *self, bool (*is_kept)(const contender *, const void *),
                     const void *data);

void dataset_free(dataset *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(dataset, dataset_free)

/* For --metric, which may be null. Refuses one that the results lack. */
metric dataset_choose_metric(const dataset *self, const char *name);

/* NAN if there is no contender, or it has no such figure. */
double median_of(const contender *self, metric which);

/* The same, with a 95% interval that is not widened for any other. */
estimate median_with_interval(const contender *self, metric which);

/* By name and binding, with the floor last. It also holds between datasets. */
int contender_order(const contender *a, const contender *b);

/* By run, then round. 0 for two samples that form a pair. */
int sample_order(const sample *a, const sample *b);

/* log(a's figure / b's) in each round that has both, as an array of double. */
GArray *paired_log_ratios(const contender *a, const contender *b, metric which);
