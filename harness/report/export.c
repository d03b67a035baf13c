#include "harness/report/export.h"

#include "harness/results/cell.h"

#include <math.h>

/* Records are printed as they are made: a large comparison would not fit in memory as a tree. */
typedef struct {
    export_format format;
    FILE *out;
    size_t records;
    GString *header, *line;
} exporter;

static exporter start_export(export_format format, FILE *out) {
    return (exporter){format, out, 0, g_string_new(NULL), g_string_new(NULL)};
}

static void start_field(exporter *self, const char *name) {
    if (self->records == 0)
        g_string_append_printf(self->header, ",%s", name);
    g_string_append_c(self->line, ',');
    if (self->format == EXPORT_JSON)
        g_string_append(g_string_append(g_string_append(self->line, " \""), name), "\": ");
}

static int append_json(const char *text, size_t length, void *line) {
    g_string_append_len(line, text, (gssize)length);
    return 0;
}

static void add_text(exporter *self, const char *name, const char *text) {
    start_field(self, name);
    if (self->format == EXPORT_CSV) {
        cell_append_text(self->line, text);
        return;
    }
    json_auto_t *value = json_string_nocheck(text);
    json_dump_callback(value, append_json, self->line, JSON_ENCODE_ANY);
}

static void add_number(exporter *self, const char *name, double number) {
    start_field(self, name);
    cell_append_number(self->line, number);
    if (self->format == EXPORT_JSON && !isfinite(number))
        g_string_append(self->line, "null");
}

static void end_record(exporter *self) {
    bool first = self->records++ == 0;
    if (self->format == EXPORT_JSON)
        fprintf(self->out, "%s\n{%s}", first ? "[" : ",", self->line->str + 2);
    else if (first)
        fprintf(self->out, "%s\n%s\n", self->header->str + 1, self->line->str + 1);
    else
        fprintf(self->out, "%s\n", self->line->str + 1);
    g_string_truncate(self->line, 0);
}

static void end_export(exporter *self) {
    if (self->format == EXPORT_JSON)
        fputs("\n]\n", self->out);
    g_string_free(self->header, TRUE);
    g_string_free(self->line, TRUE);
}

static void add_identity(exporter *self, const contender *subject) {
    add_text(self, "workload", subject->scenario->workload);
    add_text(self, "params", subject->scenario->params);
    add_text(self, "counting", subject->scenario->counting);
    add_text(self, "allocator", subject->scenario->allocator);
    add_number(self, "threads", subject->scenario->threads);
    add_text(self, "host", subject->scenario->host);
    add_text(self, "impl", subject->impl);
    add_text(self, "binding", subject->binding);
}

static void add_judgement(exporter *self, estimate speedup, verdict outcome, const char *reason) {
    add_number(self, "speedup", speedup.value);
    add_number(self, "low", speedup.low);
    add_number(self, "high", speedup.high);
    add_text(self, "verdict", verdict_names[outcome]);
    add_text(self, "reason", reason);
}

static void add_contender(exporter *self, const comparison *compared, const contender *subject) {
    const contender *baseline = subject->scenario->baseline;
    g_autofree char *reason = reason_of(compared, subject);
    g_autofree char *shares =
        g_utf8_make_valid(subject->typical ? subject->typical->thread_shares : "", -1);
    add_identity(self, subject);
    add_text(self, "baseline", compared->baseline);
    add_text(self, "baseline_binding", baseline ? baseline->binding : "");
    add_judgement(self, subject->speedup, verdict_of(subject), reason);
    add_number(self, "rounds", subject->samples->len);
    add_number(self, "pairs", subject->pairs);
    add_number(self, "failed", subject->failures);
    for (figure which = 0; which < FIGURE_COUNT; which++)
        add_number(self, figure_name(which), sample_figure(subject->typical, which));
    add_text(self, "thread_shares", shares);
    end_record(self);
}

void export_comparison(const comparison *self, export_format format, FILE *out) {
    exporter output = start_export(format, out);
    for (guint i = 0; i < self->results->scenarios->len; i++) {
        const GPtrArray *contenders = ((scenario *)self->results->scenarios->pdata[i])->contenders;
        for (guint j = 0; j < contenders->len; j++)
            add_contender(&output, self, contenders->pdata[j]);
    }
    end_export(&output);
}

void export_gate(const gate *self, export_format format, FILE *out) {
    exporter output = start_export(format, out);
    for (guint i = 0; i < self->changes->len; i++) {
        const change *each = &g_array_index(self->changes, change, i);
        estimate growth = each->growth;
        add_identity(&output, change_subject(each));
        add_text(&output, "baseline", each->before ? each->before->impl : "");
        add_judgement(&output, (estimate){exp(-growth.value), exp(-growth.high), exp(-growth.low)},
                      each->verdict, each->reason);
        add_number(&output, "old_ns_per_op", cost_of(each->before));
        add_number(&output, "new_ns_per_op", cost_of(each->after));
        add_number(&output, "drift_percent", 100 * expm1(each->drift));
        add_number(&output, "change_percent", 100 * expm1(growth.value));
        add_number(&output, "regression", each->regressed);
        end_record(&output);
    }
    end_export(&output);
}
