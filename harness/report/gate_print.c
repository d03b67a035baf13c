#include "harness/analysis/gate.h"
#include "harness/report/summary.h"
#include "harness/report/wording.h"

#include <math.h>

#define NOTABLE_DRIFT 0.03

static char *word_change(double logarithm) {
    return isnan(logarithm) ? g_strdup("") : g_strdup_printf("%+.1f%%", 100 * expm1(logarithm));
}

static char *word_change_interval(estimate growth) {
    g_autofree char *low = word_change(growth.low), *high = word_change(growth.high);
    return *low ? g_strdup_printf("%s to %s", low, high) : g_strdup("");
}

static char *word_place(const gate *self, const change *subject) {
    return word_scenario(change_subject(subject)->scenario,
                         self->before->varying | self->after->varying |
                             (subject->before && subject->after ? 0 : AXIS_ALL & ~AXIS_HOST));
}

static const char *word_outcome(const change *self) {
    if (self->regressed)
        return "REGRESSION";
    bool judged = !isnan(self->growth.low) && !is_floor(self->after->impl);
    return judged ? verdict_names[self->verdict] : self->reason;
}

void gate_print_changes(const gate *self, table_style style, FILE *out) {
    g_autoptr(table) changes =
        table_new("Change in cost from the old run to the new, drift taken out");
    const char *headings[] = {"pool",  "binding", "old ns",       "new ns",
                              "drift", "change",  "95% interval", "verdict"};
    for (guint i = 0; i < G_N_ELEMENTS(headings); i++)
        table_add_column(changes, headings[i], i >= 2 && i + 1 < G_N_ELEMENTS(headings));
    const scenario *previous = NULL;
    for (guint i = 0; i < self->changes->len; i++) {
        const change *each = &g_array_index(self->changes, change, i);
        if (isnan(each->measured))
            continue;
        if (each->after->scenario != previous)
            table_take_group(changes, word_place(self, each));
        previous = each->after->scenario;
        table_add(changes, each->after->impl);
        table_add(changes, each->after->binding);
        table_take(changes, word_number(cost_of(each->before)));
        table_take(changes, word_number(cost_of(each->after)));
        table_take(changes, word_change(self->single_pool ? NAN : each->drift));
        table_take(changes, word_change(each->growth.value));
        table_take(changes, word_change_interval(each->growth));
        table_add(changes, word_outcome(each));
    }
    table_print(changes, style, out);
}

static void note_machine(table *notes, const gate *self) {
    if (self->hosts_differ)
        table_note(notes, "The runs come from different hosts, and a pool may suit one processor "
                          "better than another.");
    g_autofree char *overall = word_change(self->overall);
    if (self->single_pool)
        table_note(notes, "Only one pool is in both runs, so drift of the machine cannot be told "
                          "from a change in it, and counts as one. Add another pool or 'none' to "
                          "both runs.");
    else if (fabs(self->overall) > NOTABLE_DRIFT)
        table_note(notes,
                   "Costs moved by %s across the pools, which is taken as drift of the "
                   "machine. A change in code that most of them share looks the same.",
                   overall);
}

static void note_changes(table *notes, const gate *self) {
    for (guint i = 0; i < self->changes->len; i++) {
        const change *each = &g_array_index(self->changes, change, i);
        const contender *subject = change_subject(each);
        bool suspect =
            100 * expm1(each->growth.value) > self->limit_percent && !is_floor(subject->impl);
        if (each->before && each->after && !suspect)
            continue;
        g_autofree char *place = word_place(self, each), *growth = word_change(each->growth.value);
        table_note(notes, "%s: %s/%s on %s: %s%s%s",
                   each->regressed ? "Regression"
                   : suspect       ? "Not proven"
                                   : "Unmatched",
                   subject->impl, subject->binding, place, growth,
                   suspect && *each->reason ? ", but " : "", each->reason);
    }
}

void gate_print_notes(const gate *self, table_style style, FILE *out) {
    g_autoptr(table) notes = table_new("Notes");
    summary_note_failures(notes, self->before, "Failed in the old run");
    int failed = summary_note_failures(notes, self->after, "Failed in the new run");
    note_changes(notes, self);
    note_machine(notes, self);
    if (self->judged < self->matched)
        table_note(notes, "Too few rounds to judge: %zu of %zu contenders.",
                   self->matched - self->judged, self->matched);
    if (gate_failed(self))
        table_note(notes,
                   "The gate fails. Regressions above %g%%: %zu. Contenders with failed "
                   "samples: %d.",
                   self->limit_percent, self->regressions, failed);
    else if (!isnan(self->limit_percent) && self->judged > 0)
        table_note(notes, "The gate passes: no regression above %g%% is shown.",
                   self->limit_percent);
    table_print(notes, style, out);
}
