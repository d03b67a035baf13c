#include "harness/report/summary.h"

#include "harness/report/wording.h"
#include "harness/support/values.h"

#include <math.h>

void summary_note_failures(table *notes, const dataset *results, const char *prefix) {
    for (guint i = 0; i < results->contenders->len; i++) {
        const contender *each = results->contenders->pdata[i];
        if (!each->failures)
            continue;
        g_autofree char *place = setup_describe(&each->scenario->setup, results->varying);
        table_note(notes, "%s: %s/%s on %s: %d of %u samples (%s)", prefix, each->name,
                   each->setup.of[AXIS_BINDING], place, each->failures,
                   each->failures + each->samples->len, each->failure);
    }
}

static bool is_in_ranking(const omission *left_out, const void *results) {
    const GPtrArray *scenarios = ((const dataset *)results)->scenarios;
    for (guint i = 0; i < scenarios->len; i++)
        if (summary_ranks_omission(left_out, scenarios->pdata[i]))
            return true;
    return false;
}

static void note_warnings(table *notes, const dataset *results) {
    for (size_t i = 0; i < json_array_size(results->details); i++) {
        const json_t *warnings = json_object_get(json_array_get(results->details, i), "warnings");
        for (size_t j = 0; j < json_array_size(warnings); j++)
            table_note(notes, "Warning: %s", json_string_value(json_array_get(warnings, j)) ?: "?");
    }
}

static void note_contender(table *notes, const contender *each) {
    const setup *of = &each->setup;
    if (each->name != of->of[AXIS_IMPL])
        table_note(notes, "Different builds are kept apart: %s is build %s (%s)%s%s.", each->name,
                   of->of[AXIS_BUILD] ?: "unknown",
                   *each->compiler ? each->compiler : "compiler unknown",
                   of->of[AXIS_PLUGIN] ? " with plug-in " : "", setup_text(of, AXIS_PLUGIN));
    if (setup_keyword(of, AXIS_BINDING) == BINDING_INLINE &&
        !isnan(median_of(each, metric_named("pause_p50_ns"))) &&
        isnan(median_of(each, metric_named("fill_ns"))))
        table_note(notes, "Pops are timed through calls, so an inline row's cost is not split into "
                          "fill and drain.");
}

static void note_fixed_layouts(table *notes, const dataset *results) {
    g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(0, NULL, TRUE);
    for (guint i = 0; i < results->contenders->len; i++) {
        const contender *each = results->contenders->pdata[i];
        if (median_of(each, metric_named("code_layouts")) == 1)
            add_once(names, each->name);
    }
    g_autofree char *list = names->len ? g_strjoinv(", ", (char **)names->pdata) : NULL;
    if (list)
        table_note(notes,
                   "Only one code layout was measured of %s, so a small difference may come from "
                   "where the code lies. A plug-in built by poolbench_add_pool has several.",
                   list);
}

static void note_gaps(table *notes, const comparison *self) {
    guint counts[REASON_COUNT] = {0}, total = self->results->contenders->len;
    for (guint i = 0; i < total; i++) {
        counts[reason_of(self, self->results->contenders->pdata[i])]++;
        note_contender(notes, self->results->contenders->pdata[i]);
    }
    if (counts[REASON_NO_BASELINE] && *self->baseline)
        table_note(
            notes,
            "Rows in scenarios without the baseline '%s', and so without speedups: %u of %u.",
            self->baseline, counts[REASON_NO_BASELINE], total);
    if (counts[REASON_NO_BASELINE_IN_BINDING])
        table_note(notes,
                   "Rows whose binding the baseline lacks, and so without speedups: %u of %u. "
                   "--baseline NAME/BINDING compares across bindings.",
                   counts[REASON_NO_BASELINE_IN_BINDING], total);
    if (counts[REASON_TOO_FEW_ROUNDS])
        table_note(notes,
                   "Speedups with too few rounds for an interval: %u of %zu. Use --rounds %d.",
                   counts[REASON_TOO_FEW_ROUNDS], self->count, rounds_needed(self->count));
}

table *summary_notes(const comparison *self) {
    const dataset *results = self->results;
    table *notes = table_new("Notes");
    summary_note_failures(notes, results, "Failed");
    note_warnings(notes, results);
    if (results->varying & AXIS_BIT(AXIS_HOST))
        table_note(notes, "The results come from several hosts. Each is compared on its own.");
    if (results->repeats)
        table_note(notes, "Repeated rows, counted once: %zu.", results->repeats);
    note_gaps(notes, self);
    note_fixed_layouts(notes, results);
    g_auto(GStrv) omitted = omissions_describe(results->omissions, is_in_ranking, results);
    for (char **line = omitted; *line; line++)
        table_note(notes, "Left out: %s", *line);
    return notes;
}

void summary_print(const comparison *self, table_style style, FILE *out) {
    summary_print_costs(self, style, out);
    summary_print_ranking(self, style, out);
    if (self->results->scenarios->len > 2) /* else the ranking is overview enough */
        summary_print_overview(self, style, out);
    g_autoptr(GArray) standings = standings_of(self);
    table_finish(summary_breakdown(self), style, out);
    table_finish(summary_notes(self), style, out);
    table_finish(summary_means(self, standings), style, out);
    table_finish(summary_losses(self, standings), style, out);
    table_finish(summary_answer(self, standings), style, out);
    table_finish(summary_caveats(self), style, out);
    table_finish(summary_gains(self), style, out);
}
