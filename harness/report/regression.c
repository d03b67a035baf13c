#include "harness/report/regression.h"

#include "harness/report/summary.h"
#include "harness/report/wording.h"
#include "harness/support/values.h"

#include <math.h>

#define NOTABLE_DRIFT 0.03

static char *word_change(double logarithm) {
    return isnan(logarithm) ? g_strdup("") : g_strdup_printf("%+.1f%%", 100 * expm1(logarithm));
}

static char *word_change_interval(estimate growth) {
    g_autofree char *low = word_change(growth.low), *high = word_change(growth.high);
    return *low ? g_strdup_printf("%s to %s", low, high) : g_strdup("");
}

static char *word_place(const regression_check *self, const change *subject) {
    axis_set if_unmatched = subject->before && subject->after ? 0 : ~axes_with(AXIS_CONDITION);
    return setup_describe(&change_subject(subject)->scenario->setup,
                          self->before->varying | self->after->varying | if_unmatched);
}

table *regression_answer(const regression_check *self) {
    size_t counts[3] = {0};
    const change *worst = NULL;
    for (guint i = 0; i < self->changes->len; i++) {
        const change *each = &g_array_index(self->changes, change, i);
        counts[each->verdict]++;
        if (each->verdict == VERDICT_SLOWER && (!worst || each->growth.value > worst->growth.value))
            worst = each;
    }
    table *answer = table_new("The answer");
    answer->is_lead = true;
    table_note(answer,
               "Of %zu contenders in both runs, the new run shows %zu slower and %zu faster.",
               self->matched, counts[VERDICT_SLOWER], counts[VERDICT_FASTER]);
    if (worst) {
        g_autofree char *place = word_place(self, worst),
                        *growth = word_change(worst->growth.value);
        table_note(answer, "The worst is %s/%s on %s: %s.", worst->after->name,
                   worst->after->setup.of[AXIS_BINDING], place, growth);
    }
    return answer;
}

void regression_print_changes(const regression_check *self, table_style style, FILE *out) {
    const char *unit = metrics[self->metric].heading;
    g_autoptr(table) changes = table_new("Change in %s from the old run to the new%s", unit,
                                         self->metric == METRIC_COST ? ", drift taken out" : "");
    const char *headings[] = {"pool",  "binding", "old",          "new",
                              "drift", "change",  "95% interval", "verdict"};
    for (guint i = 0; i < G_N_ELEMENTS(headings); i++)
        table_add_column(changes, headings[i], i >= 2 && i + 1 < G_N_ELEMENTS(headings));
    const scenario *previous = NULL;
    for (guint i = 0; i < self->changes->len; i++) {
        const change *each = &g_array_index(self->changes, change, i);
        if (isnan(each->growth.value))
            continue;
        if (each->after->scenario != previous)
            table_take_group(changes, word_place(self, each));
        previous = each->after->scenario;
        table_add(changes, each->after->name);
        table_add(changes, each->after->setup.of[AXIS_BINDING]);
        table_take(changes, word_number(median_of(each->before, self->metric)));
        table_take(changes, word_number(median_of(each->after, self->metric)));
        table_take(changes, word_change(each->drift));
        estimate speedup = change_speedup(each);
        if (each->verdict == VERDICT_INCONCLUSIVE)
            speedup.low = speedup.high =
                NAN; /* drift counts too, so the interval does not decide */
        table_take_speedup(changes, word_change(each->growth.value), speedup);
        table_take(changes, word_change_interval(each->growth));
        table_add(changes,
                  each->regressed ? "REGRESSION" : word_verdict(each->verdict, each->reason));
    }
    table_print(changes, style, out);
}

static void note_change(table *notes, const char *kind, const contender *subject, const char *place,
                        double growth, verdict_reason reason) {
    g_autofree char *percent = word_change(growth);
    table_note(notes, "%s: %s/%s on %s: %s%s%s", kind, subject->name,
               subject->setup.of[AXIS_BINDING], place, percent, *percent && reason ? ", but " : "",
               word_reason(reason));
}

static void note_changes(table *notes, const regression_check *self) {
    for (guint i = 0; i < self->changes->len; i++) {
        const change *each = &g_array_index(self->changes, change, i);
        bool suspect = 100 * expm1(each->growth.value) > self->limit_percent &&
                       each->reason != REASON_FLOOR && each->reason != REASON_TOO_MUCH_DRIFT;
        if (each->before && each->after && !suspect)
            continue;
        g_autofree char *place = word_place(self, each);
        note_change(notes,
                    each->regressed ? "Regression"
                    : suspect       ? "Not proven"
                                    : "Unmatched",
                    change_subject(each), place, each->growth.value, each->reason);
    }
}

static void note_difference(table *notes, const char *what, const char *before, const char *after) {
    if (before && after && *before && *after && !g_str_equal(before, after))
        table_note(notes, "The runs have different %ss: %s, then %s.", what, before, after);
}

static void note_conditions(table *notes, const regression_check *self) {
    for (guint i = 0; i < self->changes->len; i++) {
        const change *each = &g_array_index(self->changes, change, i);
        if (!each->before || !each->after)
            continue;
        for (axis which = 0; which < AXIS_COUNT; which++)
            if (axes[which].flags & AXIS_CONDITION)
                note_difference(notes, axis_key(which), each->before->setup.of[which],
                                each->after->setup.of[which]);
        note_difference(notes, "compiler", each->before->compiler, each->after->compiler);
    }
    json_t *before = json_object_get(json_array_get(self->before->details, 0), "build");
    json_t *after = json_object_get(json_array_get(self->after->details, 0), "build");
    note_difference(notes, "version", member_text(before, "version"),
                    member_text(after, "version"));
    note_difference(notes, "compiler flag", member_text(before, "flags"),
                    member_text(after, "flags"));
}

static void note_machine(table *notes, const regression_check *self) {
    g_autofree char *drift = word_change(self->largest_drift);
    if (self->without_control)
        table_note(notes, "A run has no control, so drift of the machine cannot be told from a "
                          "change in a pool, and counts as one. Measure both again.");
    if (self->too_much_drift)
        table_note(notes,
                   "The machine changed too much to judge %zu of %zu contenders: the control moved "
                   "by up to %s. Pair the two in one run, or use --metric instructions.",
                   self->too_much_drift, self->matched, drift);
    else if (fabs(self->largest_drift) > NOTABLE_DRIFT)
        table_note(notes,
                   "The machine drifted: the control moved by up to %s, and a smaller change in a "
                   "pool cannot be shown.",
                   drift);
    if (self->with_interval < self->matched)
        table_note(notes, "Too few rounds to judge: %zu of %zu contenders.",
                   self->matched - self->with_interval, self->matched);
}

static void note_outcome(table *notes, double limit_percent, size_t regressions, size_t broken,
                         bool judged) {
    if (isnan(limit_percent))
        return;
    if (regressions || broken)
        table_note(
            notes,
            "The check fails. Regressions above %g%%: %zu. Contenders that failed a sample or "
            "broke a rule: %zu.",
            limit_percent, regressions, broken);
    else if (judged)
        table_note(notes, "The check passes: no regression above %g%% is shown.", limit_percent);
}

void regression_print_notes(const regression_check *self, table_style style, FILE *out) {
    g_autoptr(table) notes = table_new("Notes");
    summary_note_failures(notes, self->before, "Failed in the old run");
    summary_note_failures(notes, self->after, "Failed in the new run");
    g_auto(GStrv) omitted = omissions_describe(self->after->omissions, NULL, NULL);
    for (char **line = omitted; *line; line++)
        table_note(notes, "Left out of the new run: %s", *line);
    note_changes(notes, self);
    note_conditions(notes, self);
    note_machine(notes, self);
    note_outcome(notes, self->limit_percent, self->regressions,
                 count_broken(self->after, self->before),
                 self->with_interval > self->too_much_drift);
    table_print(notes, style, out);
}

bool regression_print_paired(const comparison *self, double limit_percent, table_style style,
                             FILE *out) {
    g_autoptr(table) notes = table_new("Regression check");
    size_t regressions = 0, broken = count_broken(self->results, NULL);
    for (guint i = 0; i < self->results->contenders->len; i++) {
        const contender *each = self->results->contenders->pdata[i];
        double growth = -log(each->speedup.value);
        if (!(100 * expm1(growth) > limit_percent) || each->is_floor || each->is_recorded)
            continue;
        g_autofree char *place = setup_describe(&each->scenario->setup, self->results->varying);
        bool regressed = exceeds_limit(each, limit_percent);
        note_change(notes, regressed ? "REGRESSION" : "Not proven", each, place, growth,
                    reason_of(self, each));
        regressions += regressed;
    }
    note_outcome(notes, limit_percent, regressions, broken, self->with_interval);
    table_print(notes, style, out);
    return regressions || broken;
}
