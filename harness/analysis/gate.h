/* The regression gate: how each contender's cost changed between two separate runs.
 *
 * The machine changes between runs too, so each pool is measured against a witness: the other pool
 * of its scenario whose cost moved by the median amount. Within a run the two are paired by round;
 * between runs nothing is. docs/comparing.md has the cases. */
#pragma once

#include "harness/analysis/comparison.h"
#include "harness/report/table.h"

/* Changes of cost are logarithms, above 0 for slower, and NAN where unknown. */
typedef struct {
    const contender *before, *after; /* one is null if the other has no match */
    double measured;                 /* drift included */
    double drift;
    estimate growth; /* drift taken out */
    verdict verdict;
    const char *reason;
    bool regressed;
} change;

typedef struct {
    const dataset *before, *after;
    double limit_percent; /* NAN if there is none */
    GArray *changes;      /* in scenario order */
    size_t matched, judged, regressions;
    bool single_pool, hosts_differ;
    double overall; /* the median of the measured changes */
} gate;

gate *gate_new(const dataset *before, const dataset *after, double limit_percent);
void gate_free(gate *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gate, gate_free)

static inline const contender *change_subject(const change *self) {
    return self->after ? self->after : self->before;
}

/* The second half of gate_new. `scenario_ends` has the index after each scenario's changes. */
void gate_judge(gate *self, const GArray *scenario_ends);

/* The table of changes, and the notes that end with the outcome. */
void gate_print_changes(const gate *self, table_style style, FILE *out);
void gate_print_notes(const gate *self, table_style style, FILE *out);

/* Whether a limit was given, and a pool regressed past it or a new sample failed. */
bool gate_failed(const gate *self);
