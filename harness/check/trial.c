#include "harness/check/trial.h"

#include "harness/check/threads.h"
#include "harness/process/child.h"
#include "harness/support/values.h"

#include <sys/wait.h>

#define EXPECTS_STOP "\1" /* printed, because the process may have no chance to reply */

void trial_fail(trial_fault fault, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    child_reply(json_pack("{si so}", "fault", fault, "what", json_vsprintf(format, arguments)));
}

void trial_expect_stop(void) {
    g_printerr(EXPECTS_STOP);
}

/* The seconds for one entry, at best. */
static double time_entries(const arpool_plugin *pool) {
    enum { ATTEMPTS = 8, ENTRIES = 32 };
    static const arpool_class timed = {.name = "timed", .size = sizeof(arpool_object)};
    if (pool->thread_start)
        pool->thread_start();
    double best = G_MAXDOUBLE;
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        double start = seconds_now();
        void *token = pool->push();
        for (int i = 0; i < ENTRIES; i++)
            pool->autorelease(arpool_new(&timed));
        pool->pop(token);
        if (pool->catch_up)
            pool->catch_up();
        double elapsed = seconds_now() - start;
        best = MIN(best, elapsed);
    }
    return best / ENTRIES;
}

typedef struct {
    const trial_options *options;
    const script *steps; /* null to time the pool */
} trial_input;

static void run_in_child(void *data) {
    const trial_input *input = data;
    const arpool_plugin *pool = input->options->pool;
    if (pool->process_start)
        pool->process_start();
    if (input->steps)
        threads_run_script(input->options, input->steps);
    child_reply(json_pack("{sf}", "entry_cost", input->steps ? 0 : time_entries(pool)));
}

static child run_trial(const trial_options *options, const script *steps, bool *timed_out) {
    return child_run(
        &(child_options){.function = run_in_child, .data = &(trial_input){options, steps}},
        options->limit_seconds, timed_out);
}

trial_result trial_run(const trial_options *options, const script *steps) {
    bool timed_out;
    g_auto(child) process = run_trial(options, steps, &timed_out);
    trial_result result = {.fault = (trial_fault)member_number(process.reply, "fault")};
    g_strlcpy(result.what, member_text(process.reply, "what"), sizeof result.what);
    bool expects_stop = strstr(process.output, EXPECTS_STOP);
    g_strlcpy(result.output, g_strdelimit(process.output, EXPECTS_STOP, '\n'),
              sizeof result.output);

    int status = process.status, signal_number = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    bool stopped_itself = signal_number ? signal_number == SIGABRT : status != 0;
    bool ended_well = process.reply && status == 0; /* a sanitizer can change the status */
    if (result.fault || ended_well || (expects_stop && stopped_itself))
        return result;
    result.fault = timed_out ? FAULT_HANG : FAULT_CRASH;
    if (timed_out)
        g_snprintf(result.what, sizeof result.what, "it hung: no end within %g s",
                   options->limit_seconds);
    else if (signal_number)
        g_snprintf(result.what, sizeof result.what, "it crashed: %s", g_strsignal(signal_number));
    else
        g_snprintf(result.what, sizeof result.what, "it exited with status %d",
                   WEXITSTATUS(status));
    return result;
}

double trial_entry_cost(const trial_options *options) {
    g_auto(child) process = run_trial(options, NULL, &(bool){false});
    return member_number(process.reply, "entry_cost");
}
