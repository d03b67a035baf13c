#include "harness/check/check.h"

#include "harness/check/shrink.h"

#include <math.h>

#define LIMIT_SECONDS 5.0

/* A pool that takes longer over an entry gets scripts that last about SLOW_SCRIPT_SECONDS. */
#define SLOW_ENTRY_SECONDS 300e-9
#define SLOW_SCRIPT_SECONDS 0.02

static void append_indented(GString *text, const char *lines, const char *indent) {
    g_auto(GStrv) each = g_strsplit(lines, "\n", -1);
    for (char **line = each; *line; line++)
        if (**line)
            g_string_append_printf(text, "%s%s\n", indent, *line);
}

static char *describe_failure(const script *failing, const trial_result *result) {
    g_autofree char *steps = script_describe(failing);
    g_autofree char *output = g_utf8_make_valid(result->output, -1);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "      %s, in this sequence:\n", result->what);
    append_indented(text, steps, "        ");
    if (*output)
        g_string_append(text, "      it printed:\n");
    append_indented(text, output, "        ");
    return g_string_free(text, FALSE);
}

/* Small scripts come first and run as they are, so a pool is timed only once it basically works. */
static void fit_to_pool(checker *self, const trial_options *options, script *steps) {
    enum { SMALL = 1200 };
    script trimmed = *steps;
    if (!script_fit(&trimmed, SMALL))
        return;
    if (!self->max_entries) {
        double cost = trial_entry_cost(options);
        self->max_entries = cost > SLOW_ENTRY_SECONDS ? SLOW_SCRIPT_SECONDS / cost : INFINITY;
        self->max_entries = MAX(self->max_entries, SMALL);
    }
    self->scaled_down |= script_fit(steps, self->max_entries);
}

static char *run_script(checker *self, const check_rule *rule, script steps) {
    trial_options options = {self->pool, rule->promise == ARPOOL_PROMISE_NEWEST_FIRST,
                             LIMIT_SECONDS, rule->promise == ARPOOL_PROMISE_BOUNDED_PAUSE};
    fit_to_pool(self, &options, &steps);
    trial_result result = trial_run(&options, &steps);
    if (!result.fault)
        return NULL;
    /* Taking steps from before a bad pop would change what kind of token it has. */
    if (!(rule->promise & (ARPOOL_PROMISE_BAD_TOKENS | ARPOOL_PROMISE_STALE_TOKENS)))
        shrink(&options, &steps, &result);
    return describe_failure(&steps, &result);
}

char *check_one_rule(checker *self, const check_rule *rule) {
    char *failure = NULL;
    for (const script *each = rule->scripts; !failure && each && script_length(each); each++)
        failure = run_script(self, rule, *each);

    unsigned ordered = rule->promise == ARPOOL_PROMISE_NEWEST_FIRST ? 1U << DO_AGAIN : 0;
    g_autoptr(GRand) random = g_rand_new_with_seed(self->seed + g_str_hash(rule->name));
    for (unsigned i = 0; !failure && i < rule->random_scripts; i++)
        failure = run_script(self, rule,
                             script_random(random, rule->random_threads, rule->uses | ordered));
    return failure;
}
