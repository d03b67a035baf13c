#include "harness/check/trial.h"

#include "harness/check/threads.h"
#include "harness/support/message.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

/* Shared between the trial's process and its parent. */
static struct {
    trial_result result;
    bool failing, expects_stop, finished;
    double entry_cost;
} * shared;

void trial_fail(trial_fault fault, const char *format, ...) {
    while (__atomic_exchange_n(&shared->failing, true, __ATOMIC_RELAXED))
        pause(); /* another thread is reporting */
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(shared->result.what, sizeof shared->result.what, format, arguments);
    va_end(arguments);
    shared->result.fault = fault;
    _exit(EXIT_FAILED);
}

void trial_expect_stop(void) {
    shared->expects_stop = true;
}

static void isolate(int output, double limit_seconds) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    dup2(output, STDOUT_FILENO);
    dup2(output, STDERR_FILENO);
    for (int number = 1; number < SIGRTMIN; number++)
        signal(number, SIG_DFL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);

    long microseconds = (long)(limit_seconds * G_USEC_PER_SEC);
    struct timeval limit = {microseconds / G_USEC_PER_SEC, microseconds % G_USEC_PER_SEC};
    setitimer(ITIMER_REAL, &(struct itimerval){.it_value = limit}, NULL);
}

static void judge_ending(trial_result *result, int status, double limit_seconds) {
    int signal_number = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    bool stopped_itself = signal_number ? signal_number == SIGABRT : WEXITSTATUS(status) != 0;
    bool ended_well = shared->finished && status == 0; /* a sanitizer can change the status */
    if (result->fault || ended_well || (shared->expects_stop && stopped_itself))
        return;
    result->fault = signal_number == SIGALRM ? FAULT_HANG : FAULT_CRASH;
    if (signal_number == SIGALRM)
        g_snprintf(result->what, sizeof result->what, "it hung: no end within %g s", limit_seconds);
    else if (signal_number)
        g_snprintf(result->what, sizeof result->what, "it crashed: %s", g_strsignal(signal_number));
    else
        g_snprintf(result->what, sizeof result->what, "it exited with status %d",
                   WEXITSTATUS(status));
}

static trial_result in_own_process(void (*body)(const trial_terms *, const script *),
                                   const trial_terms *terms, const script *steps) {
    if (!shared)
        shared =
            mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    int output = memfd_create("output", MFD_CLOEXEC);
    if (shared == MAP_FAILED || output < 0)
        refuse("cannot prepare a check: %s", g_strerror(errno));
    memset(shared, 0, sizeof *shared);
    fflush(NULL); /* or a pool that calls exit would write our buffers a second time */

    pid_t child = fork();
    if (child < 0)
        refuse("cannot start a check: %s", g_strerror(errno));
    if (child == 0) {
        isolate(output, terms->limit_seconds);
        if (terms->pool->process_start)
            terms->pool->process_start();
        body(terms, steps);
        shared->finished = true;
        _exit(EXIT_DONE);
    }
    int status = 0;
    TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
    trial_result result = shared->result;
    judge_ending(&result, status, terms->limit_seconds);
    if (pread(output, result.output, sizeof result.output - 1, 0) < 0)
        *result.output = '\0';
    close(output);
    return result;
}

trial_result trial_run(const trial_terms *terms, const script *steps) {
    return in_own_process(stage_play, terms, steps);
}

static void time_entries(const trial_terms *terms, const script *unused) {
    enum { ATTEMPTS = 8, ENTRIES = 32 };
    static const arpool_class timed = {.name = "timed", .size = sizeof(arpool_object)};
    (void)unused;
    const arpool_plugin *pool = terms->pool;
    if (pool->thread_start)
        pool->thread_start();
    gint64 best = G_MAXINT64;
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        gint64 start = g_get_monotonic_time();
        void *token = pool->push();
        for (int i = 0; i < ENTRIES; i++)
            pool->autorelease(arpool_new(&timed));
        pool->pop(token);
        gint64 elapsed = g_get_monotonic_time() - start;
        best = MIN(best, elapsed);
    }
    shared->entry_cost = (double)best / G_USEC_PER_SEC / ENTRIES;
}

double trial_entry_cost(const trial_terms *terms) {
    in_own_process(time_entries, terms, NULL);
    return shared->entry_cost;
}
