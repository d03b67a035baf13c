#include "harness/check/check.h"

static void add_line(GString *text, const char *outcome, const check_rule *rule) {
    g_string_append_printf(text, "  %-12s %-17s %s\n", outcome, rule->name, rule->statement);
}

/* Stops at a broken required rule, because every later one builds on it. */
json_t *check_all_rules(checker *self, bool required_only) {
    g_autoptr(GString) text = g_string_new(NULL);
    const char *first_broken = NULL;
    for (const check_rule *rule = check_rules; rule->name; rule++) {
        bool applies = check_rule_applies(rule, self->pool);
        bool required = !rule->promise && !rule->is_untimed;
        if (rule->promise && !applies && check_rule_concerns(rule, self->pool) && !required_only)
            add_line(text, "not promised", rule);
        if (!applies || (required_only && !required))
            continue;
        g_autofree char *evidence = check_one_rule(self, rule);
        if (evidence || !required_only)
            add_line(text, evidence ? "FAILED" : "ok", rule);
        if (!evidence)
            continue;
        g_string_append(text, evidence);
        first_broken = first_broken ?: rule->name;
        if (required)
            break;
    }
    if (self->scaled_down && !required_only)
        g_string_append_printf(text, "  It is slow, so no sequence had over about %.0f entries.\n",
                               self->max_entries);
    return json_pack("{ss ss?}", "text", text->str, "broken_rule", first_broken);
}
