#include "harness/analysis/gain.h"
#include "harness/report/summary.h"
#include "harness/report/wording.h"
#include "harness/support/values.h"

#include <math.h>

/* Of all the scenarios of one trace, the contender that would save the most. */
static const contender *best_for(const comparison *self, const scenario *first) {
    const contender *best = NULL;
    double most = -INFINITY;
    for (guint i = 0; i < self->results->contenders->len; i++) {
        const contender *each = self->results->contenders->pdata[i];
        if (each->setup.of[AXIS_PARAMS] != first->setup.of[AXIS_PARAMS])
            continue;
        double saving = gain_of(self, each).saving;
        if (saving > most) {
            best = each;
            most = saving;
        }
    }
    return best;
}

static char *word_gain(const comparison *self, const contender *best) {
    program_gain gain = gain_of(self, best);
    g_autofree char *share = word_share(fabs(gain.saving));
    return g_strdup_printf("%s (%s, %s, %s) would %s about %s%s", best->name,
                           best->setup.of[AXIS_BINDING], setup_text(&best->setup, AXIS_COUNTING),
                           setup_text(&best->setup, AXIS_ALLOCATOR),
                           gain.saving < 0 ? "add" : "save", share,
                           gain.verdict == VERDICT_INCONCLUSIVE ? ", which is inconclusive" : "");
}

static void note_gain(table *notes, const comparison *self, const char *name,
                      const contender *best) {
    if (!best)
        return;
    const contender *recorded = recorded_contender(best->scenario);
    program_shares shares = shares_of(recorded);
    g_autofree char *pools = word_share(shares.pools), *objects = word_share(shares.objects),
                    *gain = word_gain(self, best);
    table_note(notes,
               "%s, which ran on %.*s with the %s allocator: pools are about %s of this run; "
               "counting and allocation %s; %s.",
               name, (int)strcspn(recorded->name, ":"), recorded->name,
               setup_text(&recorded->setup, AXIS_ALLOCATOR), pools,
               *objects ? objects : "were not recorded", gain);
}

static void note_caveats(table *notes, const comparison *self, const char *name,
                         const contender *best) {
    const json_t *described = json_object_get(self->results->traces, name);
    const contender *recorded = best ? recorded_contender(best->scenario) : NULL;
    if (described && !json_is_true(json_object_get(described, "has_deaths")))
        table_note(notes, "%s has no deaths, so its replay times only the pool and the release.",
                   name);
    double replayed = member_number(described, "replayed_autoreleases");
    if (replayed && replayed < member_number(described, "autoreleases"))
        table_note(notes, "%s is long, so these figures are for its first %.0f autoreleases.", name,
                   replayed);
    if (described && member_number(described, "format") > 1 && !*member_text(described, "pool"))
        table_note(notes, "%s ran on a pool that poolbench lacks, so its gain is unknown.", name);
    g_autofree char *overhead = word_share(recorded ? shares_of(recorded).replay_overhead : NAN);
    if (*overhead)
        table_note(notes, "The replay's own loop is %s of the cost of %s as recorded.", overhead,
                   name);
}

typedef void trace_noter(table *notes, const comparison *self, const char *name,
                         const contender *best);

static table *note_each_trace(table *notes, const comparison *self, trace_noter *note) {
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < self->results->scenarios->len; i++) {
        const scenario *each = self->results->scenarios->pdata[i];
        const char *name = member_text(each->params, "trace");
        if (*name && g_hash_table_add(seen, (char *)name))
            note(notes, self, name, best_for(self, each));
    }
    return notes;
}

table *summary_gains(const comparison *self) {
    table *gains = table_new("What the program would gain");
    gains->is_lead = true;
    return note_each_trace(gains, self, note_gain);
}

table *summary_caveats(const comparison *self) {
    return note_each_trace(table_new("The replay"), self, note_caveats);
}
