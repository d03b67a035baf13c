/* Results files in memory: scenarios, the contenders in each, and their samples. All three are
 * sorted, and equal names of one dataset have the same address. */
#pragma once

#include "harness/analysis/sample.h"
#include "harness/analysis/statistics.h"
#include "harness/results/reader.h"

#include <jansson.h>

typedef struct scenario scenario;

typedef struct {
    const scenario *scenario;
    const char *impl, *binding;
    GPtrArray *samples;
    sample *typical;     /* the median of each figure; null if no sample has a timing */
    const char *failure; /* the status of a failed sample */
    int failures;

    /* Set by compare_with_baseline. */
    int pairs;
    estimate speedup;
} contender;

/* The host is part of a scenario, so different hosts are never pooled. */
struct scenario {
    const char *workload, *params, *counting, *allocator, *host;
    int threads;
    GPtrArray *contenders;
    const contender *baseline; /* set by compare_with_baseline; may be null */
};

/* The parts of a scenario's name besides its workload and parameters. */
typedef enum {
    AXIS_COUNTING = 1,
    AXIS_ALLOCATOR = 2,
    AXIS_THREADS = 4,
    AXIS_HOST = 8,
    AXIS_ALL = 15
} axes;

typedef struct {
    GPtrArray *scenarios;
    axes varying;
    const char *first_pool; /* null if only the floor has a timing */
    size_t repeats;         /* rows that were given more than once, and counted once */
    json_t *details;        /* an array: what the JSON beside each file holds */

    result_reader *reader;
    GStringChunk *shares;
} dataset;

/* Refuses faulty files, files without rows, and two different samples for one round. */
dataset *dataset_load(const char *const *paths);
void dataset_free(dataset *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(dataset, dataset_free)

/* The median, in ns per operation. NAN if there is no contender or no timing. */
double cost_of(const contender *self);

/* Orders that also hold between datasets. Names match in any letter case, and size=16 comes before
 * size=100. Hosts are not compared, and the floor comes last. */
int name_order(const char *a, const char *b);
int scenario_order(const scenario *a, const scenario *b);
int contender_order(const contender *a, const contender *b);

/* log(a's cost / b's cost) in each round that has both, as an array of double. */
GArray *paired_log_ratios(const contender *a, const contender *b);
