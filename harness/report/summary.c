#include "harness/report/summary.h"

#include "harness/analysis/lineup.h"
#include "harness/report/wording.h"
#include "harness/results/details.h"

int summary_note_failures(table *notes, const dataset *results, const char *prefix) {
    int count = 0;
    for (guint i = 0; i < results->scenarios->len; i++) {
        const scenario *each = results->scenarios->pdata[i];
        for (guint j = 0; j < each->contenders->len; j++) {
            const contender *failed = each->contenders->pdata[j];
            if (!failed->failures)
                continue;
            g_autofree char *name = word_scenario(each, results->varying);
            table_note(notes, "%s: %s/%s on %s: %d of %u samples (%s)", prefix, failed->impl,
                       failed->binding, name, failed->failures,
                       failed->failures + failed->samples->len, failed->failure);
            count++;
        }
    }
    return count;
}

/* The ranking shows the others, each in its scenario. */
static void note_unseen_left_out(table *notes, const dataset *results) {
    json_auto_t *left_out = lineup_left_out(results);
    for (size_t i = 0; i < json_array_size(left_out); i++) {
        const json_t *entry = json_array_get(left_out, i);
        bool shown = false;
        for (guint j = 0; j < results->scenarios->len && !shown; j++)
            shown = lineup_explains(entry, results->scenarios->pdata[j]);
        const char *params = details_text(entry, "params");
        if (!shown)
            table_note(notes, "Left out: %s on %s%s%s: %s", details_text(entry, "impl"),
                       details_text(entry, "workload"), *params ? " " : "", params,
                       details_text(entry, "reason"));
    }
}

static void note_warnings(table *notes, const dataset *results) {
    g_autoptr(GHashTable) said = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < json_array_size(results->details); i++) {
        const json_t *warnings = json_object_get(json_array_get(results->details, i), "warnings");
        for (size_t j = 0; j < json_array_size(warnings); j++) {
            const char *warning = json_string_value(json_array_get(warnings, j));
            if (warning && g_hash_table_add(said, (char *)warning))
                table_note(notes, "Warning: %s", warning);
        }
    }
}

static void note_gaps(table *notes, const comparison *self) {
    guint without_baseline = 0, too_few = 0;
    for (guint i = 0; i < self->results->scenarios->len; i++) {
        const scenario *each = self->results->scenarios->pdata[i];
        without_baseline += !each->baseline;
        for (guint j = 0; j < each->contenders->len; j++) {
            const contender *one = each->contenders->pdata[j];
            too_few +=
                one != each->baseline && one->pairs > 0 && one->pairs < rounds_needed(self->count);
        }
    }
    if (without_baseline && *self->baseline)
        table_note(notes, "Scenarios without the baseline '%s', and so without speedups: %u of %u.",
                   self->baseline, without_baseline, self->results->scenarios->len);
    if (too_few)
        table_note(notes,
                   "Speedups with too few rounds for an interval: %u of %zu. Use --rounds %d.",
                   too_few, self->count, rounds_needed(self->count));
}

void summary_print_notes(const comparison *self, table_style style, FILE *out) {
    const dataset *results = self->results;
    g_autoptr(table) notes = table_new("Notes");
    if (results->varying & AXIS_HOST)
        table_note(notes, "The results come from several hosts. Each is compared on its own.");
    if (results->repeats)
        table_note(notes, "Repeated rows, counted once: %zu.", results->repeats);
    note_gaps(notes, self);
    note_unseen_left_out(notes, results);
    note_warnings(notes, results);
    summary_note_failures(notes, results, "Failed");
    table_print(notes, style, out);
}

void summary_print(const comparison *self, table_style style, FILE *out) {
    summary_print_costs(self, style, out);
    summary_print_ranking(self, style, out);
    if (self->results->scenarios->len > 2) /* else the ranking is overview enough */
        summary_print_overview(self, style, out);
    summary_print_notes(self, style, out);
}

void print_summary(const char *path) {
    g_autoptr(dataset) results = dataset_load((const char *[]){path, NULL});
    comparison compared = compare_with_baseline(results, NULL);
    summary_print(&compared, STYLE_TERMINAL, stdout);
}
