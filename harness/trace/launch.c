#include "harness/trace/launch.h"

#include "harness/process/child.h"
#include "harness/support/paths.h"
#include "harness/trace/spool.h"

#include <fcntl.h>
#include <math.h>
#include <sys/resource.h>
#include <sys/wait.h>

static const int forwarded_signals[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};
static volatile sig_atomic_t recipient;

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

int run_recorded(char **arguments, const char *spool_path, finished_program *program) {
    g_auto(GStrv) environment = recording_environment(spool_path);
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
    child_wait((child *[]){&process}, 1, &(double){INFINITY});
    recipient = 0; /* writing the trace is brief, and a second Ctrl-C must not lose it */
    child_finish(&process);
    *program = (finished_program){process.pid, process.status};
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
