/* Every scenario has its first round before any has its second. So a slow minute costs each
 * scenario one round, not one scenario all of its rounds, and a stopped run has something of
 * everything. */
#include "harness/run/rounds.h"

#include "harness/plan/layouts.h"
#include "harness/process/descendants.h"
#include "harness/run/limits.h"
#include "harness/run/progress.h"
#include "harness/run/round.h"
#include "harness/run/sample_job.h"
#include "harness/run/stopping.h"
#include "harness/support/message.h"
#include "harness/support/values.h"

/* A scenario, over the whole run. */
typedef struct {
    round_options options;
    entrant *entrants;
    char *label;
    effort spent;
    bool is_done;
} contest;

typedef struct {
    const plan *plan;
    journal *journal;
    contest *contests;
    progress progress;
} runner;

static contest contest_new(const plan *plan, const planned_scenario *where, double memory) {
    guint count = where->contenders->len;
    double largest = 1;
    contest self = {{where, .seed = plan->seed},
                    g_new0(entrant, count),
                    .label = setup_describe(&where->setup, ~axes_with(AXIS_CONDITION))};
    for (guint i = 0; i < count; i++) {
        self.entrants[i].who = contender_at(where, i);
        largest = MAX(largest, sample_bytes(where, contender_at(where, i)));
    }
    self.options.max_together = (guint)CLAMP(memory / 2 / largest, 1, count);
    return self;
}

static void contest_clear(contest *self) {
    for (guint i = 0; i < self->options.where->contenders->len; i++) {
        json_decref(self->entrants[i].reply);
        g_free(self->entrants[i].failure);
    }
    g_free(self->entrants);
    g_free(self->label);
}

/* What the sample's process cannot know. Instructions and resident memory hardly vary, so they are
 * measured once. */
static void complete_reply(const planned_scenario *where, entrant *self) {
    reply_set(self->reply, "code_layouts", self->who->has_layouts ? CODE_LAYOUTS : 1);
    if (where->measure & MEASURE_MEMORY) {
        if (!self->has_resident)
            self->resident_bytes = measure_resident(where, self->who, &self->failure);
        self->has_resident = !self->failure;
        reply_set(self->reply, "resident_peak_bytes", self->resident_bytes);
    }
    if (self->failure || !(where->measure & MEASURE_INSTRUCTIONS))
        return;
    self->instructions = self->instructions ?: count_instructions(where, self->who, &self->failure);
    reply_set(self->reply, "instructions", self->instructions * member_number(self->reply, "ops"));
}

static bool store_round(runner *self, contest *each, int round) {
    const planned_scenario *where = each->options.where;
    const char *changed = inputs_changed(&self->plan->catalog->inputs);
    if (changed) {
        progress_clear();
        say("%s was changed during the run", changed);
        return false;
    }
    /* In the plan's order, because the first pool in the results is the default baseline. */
    for (entrant *one = each->entrants; one != each->entrants + where->contenders->len; one++) {
        if (journal_has(self->journal, where, one->who, round))
            continue;
        if (one->failure && !one->failure_said) {
            progress_clear();
            say("%s/%s in %s: %s", one->who->pool->name, one->who->setup.of[AXIS_BINDING],
                each->label, one->failure);
            one->failure_said = true;
        }
        if (!journal_add(self->journal, where, one->who, round, one->failure ? NULL : one->reply,
                         one->failure))
            return false;
    }
    return true;
}

/* The contenders that have no row for the round yet, in the order in which they start. */
static GPtrArray *due_entrants(const runner *self, contest *each, int round) {
    const planned_scenario *where = each->options.where;
    g_autofree guint *order = g_new(guint, where->contenders->len);
    round_order(order, where->contenders->len, round - 1,
                self->plan->seed + (guint32)(each - self->contests));
    GPtrArray *due = g_ptr_array_new();
    for (guint place = 0; place < where->contenders->len; place++)
        if (!journal_has(self->journal, where, contender_at(where, order[place]), round))
            g_ptr_array_add(due, &each->entrants[order[place]]);
    return due;
}

static bool run_next_round(runner *self, contest *each) {
    const planned_scenario *where = each->options.where;
    g_autoptr(GPtrArray) due = due_entrants(self, each, ++each->spent.rounds);
    if (!due->len) {
        each->spent.seconds += round_seconds(where);
        return true;
    }
    g_autoptr(GRand) random =
        g_rand_new_with_seed_array((guint32[]){self->plan->seed, each->spent.rounds}, 2);
    each->options.layout = g_rand_int(random);
    double start = seconds_now();
    round_run(&each->options, (entrant **)due->pdata, due->len);
    each->spent.seconds += seconds_now() - start;
    for (guint i = 0; i < due->len; i++)
        if (((entrant *)due->pdata[i])->reply)
            complete_reply(where, due->pdata[i]);
    self->progress.samples += due->len;
    return store_round(self, each, each->spent.rounds);
}

/* The plan's guess at the time that a scenario still needs, if none of its intervals is narrow. */
static double seconds_left(const runner *self, const contest *each) {
    const planned_scenario *where = each->options.where;
    double pace =
        each->spent.rounds ? each->spent.seconds / each->spent.rounds : round_seconds(where);
    return each->is_done
               ? 0
               : MAX(0, plan_expected_seconds(self->plan, where, pace) - each->spent.seconds);
}

/* Marks the scenarios that need no more rounds, and says whether any does. */
static bool choose_next_rounds(runner *self) {
    g_autoptr(GHashTable) unsure = NULL;
    bool any = false;
    self->progress.seconds_left = 0;
    for (guint i = 0; i < self->plan->scenarios->len; i++) {
        contest *each = &self->contests[i];
        int stored = journal_final_rounds(self->journal, i);
        each->is_done =
            each->is_done || (stored ? each->spent.rounds >= stored
                                     : is_enough(&each->spent, self->plan, each->options.where,
                                                 self->journal->results, &unsure));
        any |= !each->is_done;
        self->progress.seconds_left += seconds_left(self, each);
    }
    return any;
}

bool rounds_run(const plan *plan, journal *journal) {
    descendants_set_farewell("\npoolbench: stopped. The finished rows are saved; the same command "
                             "with --out FILE --resume completes the run.\n");
    guint count = plan->scenarios->len;
    double memory = limits_available_memory("");
    runner self = {plan, journal, g_new(contest, count), {.started = seconds_now()}};
    for (guint i = 0; i < count; i++)
        self.contests[i] = contest_new(plan, plan->scenarios->pdata[i], memory);

    bool is_stored = true;
    while (is_stored && choose_next_rounds(&self))
        for (contest *each = self.contests; is_stored && each != self.contests + count; each++) {
            if (each->is_done)
                continue;
            progress_show(&self.progress, each->label);
            self.progress.seconds_left -= seconds_left(&self, each);
            is_stored = run_next_round(&self, each);
            self.progress.seconds_left += seconds_left(&self, each);
        }
    progress_clear();

    json_auto_t *final_rounds = json_array();
    for (guint i = 0; i < count; i++) {
        json_array_append_new(final_rounds, json_integer(self.contests[i].spent.rounds));
        contest_clear(&self.contests[i]);
    }
    g_free(self.contests);
    if (is_stored && plan->precision)
        journal_set_final_rounds(journal, final_rounds);
    descendants_set_farewell("");
    return is_stored;
}
