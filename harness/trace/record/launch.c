#include "harness/trace/record/launch.h"

#include "harness/process/child.h"
#include "harness/process/descendants.h"
#include "harness/support/paths.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>

static const int forwarded_signals[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};
static volatile sig_atomic_t recipient;
static spool_header *listening;

/* LD_PRELOAD has no way to quote a space or a colon. */
static char *preloadable_recorder(void) {
    g_autofree char *path = module_path("recorder.so");
    if (!strpbrk(path, " :"))
        return g_steal_pointer(&path);
    return g_strdup_printf("/proc/%d/fd/%d", getpid(), open(path, O_RDONLY | O_CLOEXEC));
}

static GStrv recording_environment(const char *spool_path) {
    g_autofree char *recorder = preloadable_recorder();
    g_autofree char *preload = g_strjoin(":", recorder, g_getenv("LD_PRELOAD"), NULL);
    GStrv environment = g_environ_setenv(g_get_environ(), "LD_PRELOAD", preload, TRUE);
    /* AddressSanitizer otherwise stops any program that has a preload ahead of it. */
    g_autofree char *asan =
        g_strjoin(":", "verify_asan_link_order=0", g_getenv("ASAN_OPTIONS"), NULL);
    environment = g_environ_setenv(environment, "ASAN_OPTIONS", asan, TRUE);
    return g_environ_setenv(environment, SPOOL_VARIABLE, spool_path, TRUE);
}

static void forward(int number, siginfo_t *info, G_GNUC_UNUSED void *context) {
    bool from_keyboard = info->si_code == SI_KERNEL && number != SIGHUP; /* it has that already */
    if (recipient && !from_keyboard)
        kill(recipient, number);
}

static void on_child_end(G_GNUC_UNUSED int number) {
    listening->bell++; /* the signal itself ends a wait that has begun */
}

/* Orphans are reaped. The program is not, so that its CPU time can still be read. */
static bool has_ended(pid_t program) {
    siginfo_t ended = {0};
    while (waitid(P_ALL, 0, &ended, WEXITED | WNOHANG | WNOWAIT) == 0) {
        if (!ended.si_pid || ended.si_pid == program)
            return ended.si_pid;
        waitpid(ended.si_pid, NULL, 0);
    }
    return true;
}

static void collect_until_end(pid_t program, collector *calls, recordings *traces) {
    listening = &calls->spool->header;
    signal(SIGCHLD, on_child_end);
    signal(SIGXFSZ, SIG_IGN); /* so that a limit on file size is an error like a full disk */
    traces->program = program;
    while (!has_ended(program)) {
        collector_take(calls, traces);
        collector_wait(calls);
    }
    recipient = 0; /* the rest is brief, and a second Ctrl-C must not lose it */
    collector_finish(calls, traces);
}

int run_recorded(char **arguments, collector *calls, recordings *traces, int *wait_status) {
    g_auto(GStrv) environment = recording_environment(calls->path);
    descendants_adopt();
    sigset_t held, original; /* until there is somewhere to forward them */
    sigemptyset(&held);
    for (size_t i = 0; i < G_N_ELEMENTS(forwarded_signals); i++)
        sigaddset(&held, forwarded_signals[i]);
    sigprocmask(SIG_BLOCK, &held, &original);
    g_auto(child) process = child_start(&(child_options){
        (const char *const *)arguments, .environment = environment, .foreground = &original});

    recipient = process.pid;
    const struct sigaction action = {.sa_sigaction = forward, .sa_flags = SA_SIGINFO | SA_RESTART};
    for (size_t i = 0; i < G_N_ELEMENTS(forwarded_signals); i++) {
        struct sigaction inherited;
        sigaction(forwarded_signals[i], NULL, &inherited);
        if (inherited.sa_handler != SIG_IGN) /* as under nohup */
            sigaction(forwarded_signals[i], &action, NULL);
    }
    sigprocmask(SIG_SETMASK, &original, NULL);
    collect_until_end(process.pid, calls, traces);
    child_finish(&process);
    *wait_status = process.status;
    return process.start_error;
}

int end_like_program(int wait_status) {
    if (WIFEXITED(wait_status))
        return WEXITSTATUS(wait_status);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0}); /* keep the program's core file, not ours */
    signal(WTERMSIG(wait_status), SIG_DFL);
    raise(WTERMSIG(wait_status));
    return 128 + WTERMSIG(wait_status);
}
