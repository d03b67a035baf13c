/* Every scenario has its first round before any has its second. So a slow minute costs each
 * scenario one round, not one scenario all of its rounds, and a stopped run has something of
 * everything. */
#include "harness/run/rounds.h"

#include "harness/model/request.h"
#include "harness/plan/placement.h"
#include "harness/run/progress.h"
#include "harness/support/message.h"

#include <unistd.h>

enum { TIMEOUTS_TO_GIVE_UP = 3 };

/* What one contender has shown in one scenario so far. */
typedef struct {
    int timeouts_in_a_row;
    bool failure_said;
} history;

typedef struct {
    const plan *plan;
    journal *journal;
    progress progress;
} runner;

static json_t *take_sample(const runner *self, const planned_scenario *where,
                           const planned_contender *who, history *past, char **failure) {
    if (past->timeouts_in_a_row >= TIMEOUTS_TO_GIVE_UP) {
        *failure =
            g_strdup_printf("timeout: not tried again after %d in a row", TIMEOUTS_TO_GIVE_UP);
        return NULL;
    }
    json_auto_t *cpus = placement_require(&who->setup);
    json_auto_t *request = request_to_json(
        &(sample_request){who->setup, where->params, cpus, where->trace ? where->trace->path : NULL,
                          where->measure, self->plan->seed});
    g_autofree char *debug = g_strdelimit(g_strdup(who->setup.of[AXIS_DEBUG]), "+", ',');
    bool system = setup_keyword(&who->setup, AXIS_ALLOCATOR) == ALLOCATOR_SYSTEM;
    job asked = pool_job(who->pool, "take-sample");
    asked.request = request;
    asked.variables =
        (const char *[]){"LD_PRELOAD", system ? "" : "libjemalloc.so.2", "ARPOOL_DEBUG",
                         g_str_equal(debug, "off") ? "" : debug, NULL};
    json_t *reply = job_run(
        &asked, where->timeout ?: 60 + 20 * setup_number(&who->setup, AXIS_MIN_TIME), failure);
    past->timeouts_in_a_row =
        g_str_has_prefix(*failure ?: "", "timeout") ? past->timeouts_in_a_row + 1 : 0;
    return reply;
}

static bool run_round(runner *self, guint index, history *histories, int round) {
    const planned_scenario *where = self->plan->scenarios->pdata[index];
    g_autofree char *label = setup_describe(&where->setup, ~axes_with(AXIS_CONDITION));
    g_autofree guint *order = g_new(guint, where->contenders->len);
    round_order(order, where->contenders->len, round - 1, self->plan->seed + index);

    for (guint place = 0; place < where->contenders->len; place++) {
        guint chosen =
            round == 1 ? place : order[place]; /* the first listed is the default baseline */
        const planned_contender *who = contender_at(where, chosen);
        if (journal_has(self->journal, where, who, round))
            continue;
        g_autofree char *failure = NULL;
        json_auto_t *reply = take_sample(self, where, who, &histories[chosen], &failure);
        const char *changed = inputs_changed(&self->plan->catalog->inputs);
        if (changed) {
            progress_clear();
            say("%s was changed during the run", changed);
            return false;
        }
        if (failure && !histories[chosen].failure_said) {
            progress_clear();
            say("%s/%s in %s: %s", who->pool->name, who->setup.of[AXIS_BINDING], label, failure);
            histories[chosen].failure_said = true;
        }
        if (!journal_add(self->journal, where, who, round, reply, failure))
            return false;
        progress_advance(&self->progress, sample_seconds(where, who), label);
    }
    return true;
}

static void expect_samples(runner *self, const planned_scenario *where) {
    for (guint i = 0; i < where->contenders->len; i++)
        for (int round = 1; round <= self->plan->rounds; round++)
            if (!journal_has(self->journal, where, contender_at(where, i), round))
                progress_expect(&self->progress, sample_seconds(where, contender_at(where, i)));
}

/* Rows are written whole and the sample dies with us, so there is nothing to do but say so. */
static void on_interrupt(int number) {
    static const char message[] = "\npoolbench: stopped. The finished rows are saved; the same "
                                  "command with --out FILE --resume completes the run.\n";
    G_GNUC_UNUSED ssize_t written = write(STDERR_FILENO, message, sizeof message - 1);
    raise(number);
}

bool rounds_run(const plan *plan, journal *journal) {
    struct sigaction once = {.sa_handler = on_interrupt, .sa_flags = SA_RESETHAND};
    sigaction(SIGINT, &once, NULL);
    sigaction(SIGTERM, &once, NULL);

    runner self = {plan, journal, {0}};
    g_autoptr(GPtrArray) histories = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < plan->scenarios->len; i++) {
        const planned_scenario *where = plan->scenarios->pdata[i];
        g_ptr_array_add(histories, g_new0(history, where->contenders->len));
        expect_samples(&self, where);
    }
    progress_start(&self.progress);
    bool stored = true;
    for (int round = 1; stored && round <= plan->rounds; round++)
        for (guint i = 0; stored && i < plan->scenarios->len; i++)
            stored = run_round(&self, i, histories->pdata[i], round);
    progress_clear();
    return stored;
}
