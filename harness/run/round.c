#include "harness/run/round.h"

#include "harness/process/descendants.h"
#include "harness/process/turns.h"
#include "harness/run/progress.h"
#include "harness/run/sample_job.h"
#include "harness/support/message.h"
#include "harness/support/values.h"

#include <math.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TIMEOUTS_TO_GIVE_UP = 3 };

/* The samples that take turns together. */
typedef struct {
    guint count;
    entrant *entrants[MAX_SEATS];
    child processes[MAX_SEATS];
    bool has_ended[MAX_SEATS];
    turn_table *table;
} group;

static void start_samples(group *self, const round_options *options) {
    int table_file;
    self->table = turns_new(self->count, &table_file);
    for (guint seat = 0; seat < self->count; seat++)
        self->processes[seat] = sample_job_start(options->where, self->entrants[seat]->who,
                                                 (sample_request){.seed = options->seed,
                                                                  .layout = options->layout,
                                                                  .seat = seat,
                                                                  .stretch = options->stretch},
                                                 &(job){.input = table_file});
    close(table_file);
}

/* The seat of the next sample to end, or -1 once they count as hung. Each has `timeout` to itself,
 * but none may hold the turn for that long. */
static int await_sample(group *self, double timeout, guint *timeouts_left) {
    child *running[MAX_SEATS];
    size_t count = 0;
    for (guint seat = 0; seat < self->count; seat++)
        if (!self->has_ended[seat])
            running[count++] = &self->processes[seat];
    for (uint64_t passed = turns_passed(self->table);; passed = turns_passed(self->table)) {
        child *ended = child_wait(running, count, &(double){timeout});
        if (ended)
            return (int)(ended - self->processes);
        if (passed == turns_passed(self->table) || --*timeouts_left == 0)
            return -1;
    }
}

static void blame_hang(group *self, double timeout) {
    for (guint seat = 0; seat < self->count; seat++) {
        entrant *each = self->entrants[seat];
        if (self->has_ended[seat] || turns_is_waiting(self->table, seat))
            continue;
        each->failure = g_strdup_printf("timeout: no result after %g s", timeout);
        each->timeouts_in_a_row++;
    }
}

/* Those that have neither a reply nor a failure afterwards were cut short by another's failure. */
static void run_group(group *self, round_options *options) {
    double timeout = sample_timeout(options->where, self->entrants[0]->who);
    start_samples(self, options);
    guint ended = 0;
    for (guint timeouts_left = self->count; ended < self->count; ended++) {
        int seat = await_sample(self, timeout, &timeouts_left);
        if (seat < 0) {
            blame_hang(self, timeout);
            break;
        }
        child *process = &self->processes[seat];
        child_finish(process);
        self->has_ended[seat] = true;
        self->entrants[seat]->timeouts_in_a_row = 0;
        if (self->count > 1 && WIFSIGNALED(process->status) &&
            WTERMSIG(process->status) == SIGKILL) {
            options->max_together = self->count / 2; /* the kernel's answer to a lack of memory */
            progress_clear();
            say("a sample was killed, perhaps for lack of memory; only %u will take turns at a "
                "time",
                options->max_together);
            break;
        }
        if ((self->entrants[seat]->failure = child_failure(process)))
            break;
    }
    for (guint seat = 0; seat < self->count; seat++) {
        if (!self->has_ended[seat])
            child_finish(&self->processes[seat]);
        if (ended == self->count)
            self->entrants[seat]->reply = json_incref(self->processes[seat].reply);
        child_clear(&self->processes[seat]);
    }
    turns_free(self->table);
    descendants_end();
}

/* A cost that comes only now and then must come often enough in each sample, or the median of the
 * rounds would miss it. So the first round is long, and rounds stay long while they show one. One
 * stall more or less should then move a cost by no more than 3%. */
static double choose_stretch(const round_options *options, entrant *const *entrants, guint count) {
    const double first_round = 0.024, longest = 0.1;
    double min_time = setup_number(&contender_at(options->where, 0)->setup, AXIS_MIN_TIME);
    double wanted = options->stretch ? 1 : fmin(8, first_round / min_time);
    for (guint i = 0; i < count; i++) {
        double stalls = member_number(entrants[i]->reply, "stalls");
        if (stalls >= 2)
            wanted = fmax(wanted, options->stretch / 0.03 *
                                      member_number(entrants[i]->reply, "stall_share") / stalls);
    }
    return fmax(1, fmin(wanted, longest / min_time));
}

void round_run(round_options *options, entrant *const *entrants, guint count) {
    options->stretch = choose_stretch(options, entrants, count);
    for (guint i = 0; i < count; i++) {
        g_clear_pointer(&entrants[i]->reply, json_decref);
        g_clear_pointer(&entrants[i]->failure, g_free);
        if (entrants[i]->timeouts_in_a_row >= TIMEOUTS_TO_GIVE_UP)
            entrants[i]->failure =
                g_strdup_printf("timeout: not tried again after %d in a row", TIMEOUTS_TO_GIVE_UP);
    }
    for (;;) {
        group next = {0};
        for (guint i = 0; i < count && next.count < MIN(options->max_together, MAX_SEATS); i++)
            if (!entrants[i]->reply && !entrants[i]->failure)
                next.entrants[next.count++] = entrants[i];
        if (!next.count)
            return;
        run_group(&next, options);
    }
}
