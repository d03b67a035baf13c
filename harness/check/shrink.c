#include "harness/check/shrink.h"

#define BUDGET_SECONDS 3
#define HANG_SECONDS 0.2

typedef struct {
    trial_options options;
    script *best;
    trial_result *result;
    gint64 deadline;
} search;

static bool adopt_if_failing(search *self, const script *candidate) {
    if (g_get_monotonic_time() > self->deadline)
        return false;
    trial_result result = trial_run(&self->options, candidate);
    if (result.fault != self->result->fault)
        return false;
    *self->best = *candidate;
    if (result.fault != FAULT_HANG) /* whose message has the full time limit */
        *self->result = result;
    return true;
}

static bool try_without(search *self, unsigned first, unsigned count) {
    script candidate = {.threads = self->best->threads};
    for (unsigned from = 0, to = 0; self->best->steps[from].action != DO_END; from++)
        if (from < first || from >= first + count)
            candidate.steps[to++] = self->best->steps[from];
    return adopt_if_failing(self, &candidate);
}

static bool remove_steps(search *self) {
    unsigned before = script_length(self->best);
    for (unsigned run = (before + 1) / 2; run; run /= 2)
        for (unsigned end = script_length(self->best); end >= run; end -= run)
            try_without(self, end - run, run);
    return script_length(self->best) < before;
}

/* Bisects for the least value that fails, trying 1 first. `number` points into the best script. */
static bool lower(search *self, unsigned *number) {
    unsigned before = *number;
    for (unsigned passes = 0, next = 1; passes + 1 < *number; next = (passes + *number) / 2) {
        unsigned fails = *number;
        *number = next;
        script candidate = *self->best;
        *number = fails;
        if (!adopt_if_failing(self, &candidate))
            passes = next;
    }
    return *number < before;
}

static bool try_without_dealloc(search *self, unsigned index) {
    script candidate = *self->best;
    script_step *step = &candidate.steps[index];
    if (!step->dealloc)
        return false;
    *step = (script_step){step->action, .count = step->count};
    return adopt_if_failing(self, &candidate);
}

void shrink(const trial_options *options, script *failing, trial_result *result) {
    search self = {*options, failing, result,
                   g_get_monotonic_time() + BUDGET_SECONDS * G_USEC_PER_SEC};
    self.options.limit_seconds = result->fault == FAULT_HANG ? HANG_SECONDS : BUDGET_SECONDS;
    for (bool smaller = true; smaller;) {
        smaller = remove_steps(&self);
        for (unsigned i = 0; failing->steps[i].action != DO_END; i++) {
            smaller |= try_without_dealloc(&self, i);
            smaller |= lower(&self, &failing->steps[i].count);
            smaller |= lower(&self, &failing->steps[i].extent);
        }
    }
}
