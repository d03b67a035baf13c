#include "harness/analysis/gain.h"

#include <math.h>

static double figure(const contender *self, const char *name) {
    return median_of(self, metric_named(name));
}

const contender *recorded_contender(const scenario *self) {
    for (guint i = 0; i < self->contenders->len; i++) {
        const contender *each = self->contenders->pdata[i];
        if (each->is_recorded && figure(each, "program_ns") > 0 &&
            setup_number(&each->setup, AXIS_THREADS) == 1)
            return each;
    }
    return NULL;
}

program_shares shares_of(const contender *recorded) {
    double program = figure(recorded, "program_ns"), whole = median_of(recorded, METRIC_COST);
    double pools = figure(recorded, "pool_alone_ns"), overhead = figure(recorded, "replay_ns");
    return (program_shares){pools / program, (whole - pools - overhead) / program,
                            overhead / whole};
}

program_gain gain_of(const comparison *self, const contender *subject) {
    const contender *recorded = recorded_contender(subject->scenario);
    if (!recorded || recorded == subject || subject->is_floor ||
        subject->setup.of[AXIS_THREADS] != recorded->setup.of[AXIS_THREADS])
        return (program_gain){NAN, VERDICT_INCONCLUSIVE};
    g_autoptr(GArray) ratios = paired_log_ratios(recorded, subject, METRIC_COST);
    estimate logs = estimate_median((double *)ratios->data, ratios->len, MAX(self->count, 1));
    double replayed = median_of(recorded, METRIC_COST) / figure(recorded, "program_ns");
    return (program_gain){replayed * -expm1(-logs.value), verdict_on(estimate_exp(logs), 0)};
}
