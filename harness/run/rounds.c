/* Every scenario has its first round before any has its second. So a slow minute costs each
 * scenario one round, not one scenario all of its rounds, and a stopped run has something of
 * everything. */
#include "harness/run/rounds.h"

#include "harness/run/progress.h"
#include "harness/sample/allocator.h"
#include "harness/support/message.h"

#include <math.h>
#include <signal.h>
#include <unistd.h>

enum { TIMEOUTS_TO_GIVE_UP = 3 };

/* What one contender has shown in one scenario so far. */
typedef struct {
    uint64_t iterations;
    int timeouts_in_a_row;
    bool failure_said;
} history;

typedef struct {
    const plan *plan;
    journal *journal;
    progress progress;
} runner;

static child_result take_sample(const runner *self, const planned_scenario *where,
                                const planned_contender *who, const history *past) {
    if (past->timeouts_in_a_row >= TIMEOUTS_TO_GIVE_UP)
        return (child_result){
            .failure =
                g_strdup_printf("timeout: not tried again after %d in a row", TIMEOUTS_TO_GIVE_UP),
            .timed_out = true};
    json_auto_t *request = request_to_json(
        &(sample_request){where->setup, who->binding, self->plan->seed, past->iterations});
    child_job job = pool_job(who->pool, "take-sample", where->timeout);
    job.request = request;
    job.preload = allocator_preload(where->setup.allocator);
    return child_run(&job);
}

/* Later samples skip the calibration. They go by the fastest so far, since noise only slows. */
static void learn(history *past, const planned_scenario *where, const child_result *sample) {
    past->timeouts_in_a_row = sample->timed_out ? past->timeouts_in_a_row + 1 : 0;
    double iterations, seconds;
    if (sample->reply &&
        json_unpack(sample->reply, "{sf sf}", "iterations", &iterations, "seconds", &seconds) == 0)
        past->iterations =
            MAX(past->iterations, (uint64_t)ceil(iterations * where->setup.min_time / seconds));
}

static bool run_round(runner *self, guint index, history *histories, int round) {
    const planned_scenario *where = self->plan->scenarios->pdata[index];
    g_autofree char *label = scenario_label(where);
    g_autofree guint *order = g_new(guint, where->contenders->len);
    round_order(order, where->contenders->len, round - 1, self->plan->seed + index);

    for (guint place = 0; place < where->contenders->len; place++) {
        const planned_contender *who =
            &g_array_index(where->contenders, planned_contender, order[place]);
        history *past = &histories[order[place]];
        if (journal_has(self->journal, where, who, round))
            continue;
        g_auto(child_result) sample = take_sample(self, where, who, past);
        learn(past, where, &sample);
        if (sample.failure && !past->failure_said) {
            progress_clear();
            say("%s/%s in %s: %s", who->pool->name, binding_names[who->binding], label,
                sample.failure);
            past->failure_said = true;
        }
        if (!journal_add(self->journal, self->plan, where, who, round, &sample))
            return false;
        progress_advance(&self->progress, sample_seconds(where, who), label);
    }
    return true;
}

static void expect_samples(runner *self, const planned_scenario *where) {
    for (guint i = 0; i < where->contenders->len; i++) {
        const planned_contender *who = &g_array_index(where->contenders, planned_contender, i);
        for (int round = 1; round <= self->plan->rounds; round++)
            if (!journal_has(self->journal, where, who, round))
                progress_expect(&self->progress, sample_seconds(where, who));
    }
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
