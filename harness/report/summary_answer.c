#include "harness/report/summary.h"
#include "harness/report/wording.h"

static void append_margin(GString *text, const comparison *self, estimate ratio, const char *over) {
    g_autofree char *value = word_ratio(ratio.value), *low = word_ratio(ratio.low),
                    *high = word_ratio(ratio.high);
    g_string_append_printf(text, "%sx as %s as %s", value,
                           self->metric == METRIC_COST ? "fast" : "efficient", over);
    if (*low)
        g_string_append_printf(text, " (%s to %s)", low, high);
}

static void append_scope(GString *text, guint scenarios) {
    if (scenarios > 1)
        g_string_append_printf(text, " over %u scenarios", scenarios);
}

static void append_lead(GString *text, const comparison *self, const binding_standings *group) {
    const char *name = group->leader->like->name;
    if (!group->next) {
        g_autofree char *cost = word_number(group->leader->cost);
        g_string_append_printf(text, "%s was measured alone: %s %s", name, cost,
                               metrics[self->metric].heading);
        append_scope(text, group->leader->timed);
        return;
    }
    if (standings_have_winner(group))
        g_string_append_printf(text, "%s wins: it is ", name);
    else if (isnan(group->lead.ratio.low))
        g_string_append_printf(text, "there are too few rounds to name a winner: %s is ", name);
    else
        g_string_append_printf(text, "there is no clear winner: %s is ", name);
    append_margin(text, self, group->lead.ratio, group->next->like->name);
    append_scope(text, group->lead.scenarios);
}

/* Unless the sentence has named it already. */
static void append_baseline(GString *text, const comparison *self, const binding_standings *group) {
    const standing *leader = group->leader;
    const contender *baseline = leader->like->baseline;
    if (!baseline || baseline == leader->like || !leader->speedup.scenarios)
        return;
    const char *binding = baseline->setup.of[AXIS_BINDING];
    bool crosses = binding != group->binding;
    if (!crosses && group->next && group->next->like->name == baseline->name)
        return;
    g_autofree char *name = g_strjoin("/", baseline->name, crosses ? binding : NULL, NULL);
    g_string_append(text, ", and ");
    append_margin(text, self, leader->speedup.ratio, name);
    if (leader->speedup.scenarios != (group->next ? group->lead.scenarios : leader->timed))
        append_scope(text, leader->speedup.scenarios);
}

static bool has_failures(const dataset *results, const contender *like) {
    for (guint i = 0; i < results->contenders->len; i++) {
        const contender *each = results->contenders->pdata[i];
        if (each->failures && contender_order(each, like) == 0)
            return true;
    }
    return false;
}

table *summary_answer(const comparison *self, const GArray *standings) {
    table *answer = table_new("The answer%s%s", self->metric == METRIC_COST ? "" : ", in ",
                              self->metric == METRIC_COST ? "" : metrics[self->metric].heading);
    answer->is_lead = true;
    for (guint i = 0; i < standings->len; i++) {
        const binding_standings *group = &g_array_index(standings, binding_standings, i);
        if (!group->leader)
            continue;
        g_autoptr(GString) text = g_string_new(NULL);
        append_lead(text, self, group);
        append_baseline(text, self, group);
        if (has_failures(self->results, group->leader->like))
            g_string_append(text, ". Some of its samples FAILED");
        if (group->losses->len)
            g_string_append_printf(text, ". It loses in %u scenario%s", group->losses->len,
                                   group->losses->len == 1 ? "" : "s");
        else if (standings_have_winner(group) && group->lead.scenarios > 1)
            g_string_append(text, ". No scenario shows it losing");
        summary_append_breakdown(text, self, group->binding);
        table_note(answer, "In the %s binding, %s.", group->binding, text->str);
    }
    if (answer->notes->len == 0)
        table_note(answer, "No pool has a timing.");
    return answer;
}

static void add_mean(table *means, const comparison *self, const binding_standings *group,
                     const standing *subject) {
    static const standing absent = {.speedup.ratio = {NAN, NAN, NAN}, .cost = NAN};
    const standing *each = subject ?: &absent;
    estimate speedup = each->speedup.ratio;
    guint counted = self->count ? each->speedup.scenarios : each->timed;
    if (self->count)
        table_take_speedup(means, word_factor(speedup.value), speedup);
    else
        table_take(means, word_number(each->cost));
    bool is_baseline = subject && subject->like->baseline == subject->like;
    table_take(means, is_baseline ? g_strdup("") : word_interval(speedup));
    table_take(means, subject && counted < group->scenarios
                          ? g_strdup_printf("%u/%u", counted, group->scenarios)
                          : g_strdup(""));
}

table *summary_means(const comparison *self, const GArray *standings) {
    g_autofree char *baseline = word_baseline(self, NULL);
    table *means = self->count ? table_new("Geometric mean of the speedups over %s", baseline)
                               : table_new("Geometric mean of the costs, in %s",
                                           metrics[self->metric].heading);
    const binding_standings *groups = (binding_standings *)standings->data;
    table_add_column(means, "pool", false);
    for (guint i = 0; i < standings->len; i++) {
        table_add_column(means, groups[i].binding, true);
        table_add_column(means, "95% interval", true);
        table_add_column(means, "in", true);
    }
    g_autoptr(GHashTable) listed = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < standings->len; i++)
        for (guint j = 0; j < groups[i].standings->len; j++) {
            contender like = *g_array_index(groups[i].standings, standing, j).like;
            if (!g_hash_table_add(listed, (char *)like.name))
                continue;
            table_take(means, word_name(&like));
            for (guint k = 0; k < standings->len; k++) {
                like.setup.of[AXIS_BINDING] = groups[k].binding;
                add_mean(means, self, &groups[k], standings_find(standings, &like));
            }
        }
    return means;
}

table *summary_losses(const comparison *self, const GArray *standings) {
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(loss));
    for (guint i = 0; i < standings->len; i++) {
        const GArray *found = g_array_index(standings, binding_standings, i).losses;
        g_array_append_vals(all, found->data, found->len);
    }
    g_array_sort(all, loss_order);
    table *losses = table_new("Where the leader loses, the worst first");
    const char *headings[] = {"scenario", "leader", "loses to", "by", "95% interval"};
    for (guint i = 0; i < G_N_ELEMENTS(headings); i++)
        table_add_column(losses, headings[i], i >= 3);
    for (guint i = 0; i < all->len; i++) {
        const loss *each = &g_array_index(all, loss, i);
        g_autofree char *lead = word_ratio(each->lead.value);
        table_take(losses, setup_describe(&each->leader->scenario->setup, self->results->varying));
        table_take(losses,
                   g_strjoin("/", each->leader->name, each->leader->setup.of[AXIS_BINDING], NULL));
        table_add(losses, each->rival->name);
        table_take_speedup(losses, g_strconcat(lead, "x", NULL), estimate_invert(each->lead));
        table_take(losses, word_interval(each->lead));
    }
    return losses;
}
