#include "harness/report/export.h"

#include "harness/analysis/gain.h"
#include "harness/analysis/pool_name.h"
#include "harness/analysis/standings.h"
#include "harness/report/wording.h"
#include "harness/results/cell.h"

#include <math.h>

static void set_text(json_t *record, const char *name, const char *text) {
    g_autofree char *valid = g_utf8_make_valid(text ?: "", -1);
    json_object_set_new(record, name, json_string(valid));
}

static void set_number(json_t *record, const char *name, double number) {
    bool whole = number == rint(number) && fabs(number) < 0x1p53;
    json_object_set_new(record, name,
                        whole ? json_integer((json_int_t)number) : json_real(number) ?: json_null());
}

static void print_csv_line(json_t *record, bool names, FILE *out) {
    g_autoptr(GString) line = g_string_new(NULL);
    const char *name;
    json_t *value;
    json_object_foreach (record, name, value) {
        g_string_append_c(line, ',');
        if (names || json_is_string(value))
            cell_append_text(line, names ? name : json_string_value(value));
        else if (json_is_number(value))
            cell_append_number(line, json_number_value(value));
    }
    fprintf(out, "%s\n", line->str + 1);
}

/* Records are printed as they are made: a large comparison would not fit in memory as a tree. */
static void print_record(json_t *record, guint index, guint count, export_format format,
                         FILE *out) {
    if (format == EXPORT_JSON) {
        fputs(index == 0 ? "[\n" : ",\n", out);
        json_dumpf(record, out, JSON_REAL_PRECISION(9));
        fputs(index + 1 == count ? "\n]\n" : "", out);
        return;
    }
    if (index == 0)
        print_csv_line(record, true, out);
    print_csv_line(record, false, out);
}

static json_t *record_for(const contender *subject) {
    json_t *record = json_object();
    for (axis each = 0; each < AXIS_COUNT; each++)
        if (axes[each].kind < VALUE_WHOLE)
            set_text(record, axes[each].name, subject->setup.of[each]);
        else
            set_number(record, axes[each].name,
                       subject->setup.of[each] ? setup_number(&subject->setup, each) : NAN);
    set_text(record, axes[AXIS_IMPL].name, subject->name);
    set_text(record, "compiler", subject->compiler);
    return record;
}

char *export_metric_name(metric which) {
    return g_strconcat(metrics[which].name, metrics[which].flags & METRIC_TOTAL ? "_per_op" : "",
                       NULL);
}

static void set_members(json_t *record, const char *prefix, json_t *members) {
    const char *name;
    json_t *value;
    json_object_foreach (members, name, value) {
        g_autofree char *column = g_strdelimit(g_strconcat(prefix, name, NULL), "-", '_');
        if (isnan(value_as_number(value)))
            json_object_set(record, column, value);
        else
            set_number(record, column, value_as_number(value));
    }
}

/* The fields whose names come from the results. */
static void set_own_fields(json_t *record, const contender *subject) {
    g_auto(pool_name) name = pool_name_split(subject->name);
    set_text(record, "pool", name.pool);
    set_members(record, "param_", subject->scenario->params);
    set_members(record, "setting_", name.settings);
    set_members(record, "counter_", subject->counters);
}

/* Every record has all of them, so `blank` collects them as nulls. */
static void add_blank_fields(json_t *blank, const dataset *results) {
    for (guint i = 0; i < results->contenders->len; i++)
        set_own_fields(blank, results->contenders->pdata[i]);
    const char *name;
    json_t *value;
    json_object_foreach (blank, name, value) {
        json_object_set_new(blank, name, json_null());
    }
}

static void set_means(json_t *record, const standing *own) {
    mean_ratio mean = own ? own->speedup : NO_RATIOS;
    set_number(record, "mean_speedup", mean.ratio.value);
    set_number(record, "mean_low", mean.ratio.low);
    set_number(record, "mean_high", mean.ratio.high);
    set_number(record, "mean_scenarios", mean.scenarios);
}

static void set_verdict(json_t *record, estimate speedup, verdict outcome, const char *reason) {
    set_number(record, "speedup", speedup.value);
    set_number(record, "low", speedup.low);
    set_number(record, "high", speedup.high);
    set_text(record, "verdict", verdict_names[outcome]);
    set_text(record, "reason", reason);
}

static json_t *describe_contender(const comparison *self, const contender *subject) {
    const contender *baseline = subject->baseline;
    json_t *record = record_for(subject);
    g_autofree char *reason = word_reason_in_full(self, subject);
    set_text(record, "baseline", baseline ? baseline->name : self->baseline);
    set_text(record, "baseline_binding", baseline ? baseline->setup.of[AXIS_BINDING] : "");
    set_verdict(record, subject->speedup, verdict_of(subject), reason);
    set_number(record, "rounds", subject->samples->len);
    set_number(record, "pairs", subject->pairs);
    set_number(record, "failed", subject->failures);
    for (metric each = 0; each < metric_count; each++) {
        g_autofree char *name = export_metric_name(each);
        if (!(metrics[each].flags & METRIC_NO_MEDIAN))
            set_number(record, name, median_of(subject, each));
    }
    set_text(record, "thread_shares", subject->medians ? subject->medians->thread_shares : "");
    set_text(record, "heap_timeline", subject->heap_timeline);
    set_number(record, "program_saving", gain_of(self, subject).saving);
    estimate cost = median_with_interval(subject, METRIC_COST);
    set_number(record, "ns_per_op_low", cost.low);
    set_number(record, "ns_per_op_high", cost.high);
    return record;
}

void export_comparison(const comparison *self, export_format format, FILE *out) {
    const GPtrArray *contenders = self->results->contenders;
    g_autoptr(GArray) standings = standings_of(self);
    json_auto_t *blank = json_object();
    add_blank_fields(blank, self->results);
    for (guint i = 0; i < contenders->len; i++) {
        json_auto_t *record = describe_contender(self, contenders->pdata[i]);
        set_means(record, standings_find(standings, contenders->pdata[i]));
        json_object_update(record, blank);
        set_own_fields(record, contenders->pdata[i]);
        print_record(record, i, contenders->len, format, out);
    }
}

void export_changes(const regression_check *self, export_format format, FILE *out) {
    g_autofree char *name = export_metric_name(self->metric);
    g_autofree char *old_name = g_strconcat("old_", name, NULL);
    g_autofree char *new_name = g_strconcat("new_", name, NULL);
    json_auto_t *blank = json_object();
    add_blank_fields(blank, self->before);
    add_blank_fields(blank, self->after);
    for (guint i = 0; i < self->changes->len; i++) {
        const change *each = &g_array_index(self->changes, change, i);
        json_auto_t *record = record_for(change_subject(each));
        set_text(record, "baseline", each->before ? each->before->name : "");
        set_verdict(record, change_speedup(each), each->verdict, word_reason(each->reason));
        set_number(record, old_name, median_of(each->before, self->metric));
        set_number(record, new_name, median_of(each->after, self->metric));
        set_number(record, "drift_percent", 100 * expm1(each->drift));
        set_number(record, "change_percent", 100 * expm1(each->growth.value));
        set_number(record, "regression", each->regressed);
        json_object_update(record, blank);
        set_own_fields(record, change_subject(each));
        print_record(record, i, self->changes->len, format, out);
    }
}
