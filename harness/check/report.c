#include "harness/check/report.h"

#include "harness/check/check.h"
#include "harness/sample/module.h"

/* Each trial has its own short limit. This is only for a pool that hangs as it loads. */
enum { WHOLE_CHECK_SECONDS = 300 };

static void add_line(GString *text, const char *outcome, const check_rule *rule) {
    g_string_append_printf(text, "  %-12s %-17s %s\n", outcome, rule->name, rule->statement);
}

/* Stops at a broken required rule, because every later one builds on it. */
static const char *check_rules_in_turn(checker *self, bool required_only, GString *text) {
    const char *first_broken = NULL;
    for (const check_rule *rule = check_rules; rule->name; rule++) {
        bool applies = check_rule_applies(rule, self->pool);
        if (rule->promise && !applies && !required_only)
            add_line(text, "not promised", rule);
        if (!applies || (rule->promise && required_only))
            continue;
        g_autofree char *evidence = check_one_rule(self, rule);
        if (evidence || !required_only)
            add_line(text, evidence ? "FAILED" : "ok", rule);
        if (!evidence)
            continue;
        g_string_append(text, evidence);
        first_broken = first_broken ?: rule->name;
        if (!rule->promise)
            break;
    }
    return first_broken;
}

int check_pool_main(int argc, char **argv) {
    child_job job = child_job_from(argc, argv);
    checker self = {module_open(&job).pool,
                    .seed = json_integer_value(json_object_get(job.request, "seed"))};
    bool required_only = json_is_true(json_object_get(job.request, "required_only"));
    GString *text = g_string_new(NULL);
    const char *broken_rule = check_rules_in_turn(&self, required_only, text);
    if (self.scaled_down && !required_only)
        g_string_append_printf(text, "  It is slow, so no sequence had over about %.0f entries.\n",
                               self.most_entries);
    child_reply(json_pack("{ss ss?}", "text", text->str, "broken_rule", broken_rule));
}

check_report check_pool(const pool_info *pool, guint32 seed, bool required_only) {
    json_auto_t *request =
        json_pack("{sI sb}", "seed", (json_int_t)seed, "required_only", required_only);
    child_job job = pool_job(pool, "check-pool", WHOLE_CHECK_SECONDS);
    job.request = request;
    g_auto(child_result) result = child_run(&job);
    if (result.failure)
        return (check_report){g_strdup_printf("  FAILED: the check itself %s\n", result.failure),
                              g_strdup("loading")};
    return (check_report){
        g_strdup(json_string_value(json_object_get(result.reply, "text"))),
        g_strdup(json_string_value(json_object_get(result.reply, "broken_rule")))};
}

void check_report_clear(check_report *report) {
    g_free(report->text);
    g_free(report->broken_rule);
}
