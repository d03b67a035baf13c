#include "harness/process/child.h"

#include "harness/process/tls.h"
#include "harness/support/message.h"
#include "harness/support/paths.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>

/* The reply has a descriptor of its own, so that a pool may print what it likes. */
enum { REPLY_DESCRIPTOR = 3, MOST_OUTPUT = 1 << 16, MOST_REPLY = 1 << 24, MOST_QUOTED = 200 };

double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

/* Between fork and exec. The child has its own group, so a Ctrl-C is not taken for its failure; it
 * dies with poolbench instead, however that ends. */
static void tie_to_parent(void *parent) {
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != GPOINTER_TO_INT(parent))
        _exit(EXIT_FAILED);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
}

static GStrv child_environment(const child_job *job) {
    GStrv environment = g_environ_setenv(g_get_environ(), "LD_PRELOAD", job->preload ?: "", TRUE);
    /* Google Benchmark takes flags from the environment, and they must not change the method. */
    g_auto(GStrv) names = g_listenv();
    for (char **name = names; *name; name++)
        if (g_str_has_prefix(*name, "BENCHMARK_"))
            environment = g_environ_unsetenv(environment, *name);
    const char *tunables = g_getenv("GLIBC_TUNABLES");
    g_autofree char *with_tls =
        g_strdup_printf("%s%sglibc.rtld.optional_static_tls=%zu", tunables ?: "",
                        tunables ? ":" : "", tls_room_for(job->pool_path));
    return g_environ_setenv(environment, "GLIBC_TUNABLES", with_tls, TRUE);
}

typedef struct {
    int ends[2];
    GString *text;
    size_t most;
} channel;

static channel channel_open(size_t most) {
    channel opened = {.text = g_string_new(""), .most = most};
    if (pipe2(opened.ends, O_CLOEXEC) != 0)
        refuse("cannot start a process: %s", g_strerror(errno));
    return opened;
}

static GPid spawn(const child_job *job, channel *reply, channel *output) {
    g_autofree char *program = program_path();
    g_autofree char *request = job->request ? json_dumps(job->request, JSON_COMPACT) : NULL;
    const char *arguments[] = {
        program, job->command, job->pool_path, job->pool_settings ?: "", request ?: "{}", NULL};
    g_auto(GStrv) environment = child_environment(job);
    GPid child;
    GError *error = NULL;
    if (!g_spawn_async_with_pipes_and_fds(
            NULL, arguments, (const char *const *)environment, G_SPAWN_DO_NOT_REAP_CHILD,
            tie_to_parent, GINT_TO_POINTER(getpid()), -1, output->ends[1], output->ends[1],
            &reply->ends[1], &(int){REPLY_DESCRIPTOR}, 1, &child, NULL, NULL, NULL, &error))
        refuse("cannot start a process: %s", error->message);
    close(reply->ends[1]);
    close(output->ends[1]);
    return child;
}

/* Reads both until the process has ended and they are empty: one that it forked may hold them open
 * for longer. False if the time ran out first. */
static bool collect(channel *channels[2], int process, double deadline) {
    struct pollfd watched[] = {
        {channels[0]->ends[0], POLLIN, 0}, {channels[1]->ends[0], POLLIN, 0}, {process, POLLIN, 0}};
    bool ended = false;
    /* One look after the deadline, in case it was poolbench that was suspended. */
    for (int late_looks = 0; watched[0].fd >= 0 || watched[1].fd >= 0 || watched[2].fd >= 0;) {
        double left = deadline - seconds_now();
        if (left <= 0 && late_looks++ > MOST_OUTPUT / PIPE_BUF)
            return false;
        int ready = poll(watched, 3, ended ? 0 : (int)CLAMP(ceil(left * 1000), 0, INT_MAX));
        if (ready == 0 && ended)
            break;
        if (ready <= 0)
            continue;
        if (watched[2].revents) {
            ended = true;
            watched[2].fd = -1;
        }
        for (int i = 0; i < 2; i++) {
            if (!watched[i].revents)
                continue;
            char bytes[PIPE_BUF];
            ssize_t length = read(watched[i].fd, bytes, sizeof bytes);
            if (length <= 0)
                watched[i].fd = -1;
            else if (channels[i]->text->len < channels[i]->most)
                g_string_append_len(channels[i]->text, bytes, length);
        }
    }
    return true;
}

/* ": " and the last line printed, which is usually the cause. */
static char *last_words(const char *output) {
    g_autofree char *text = g_strchomp(g_strdup(output));
    const char *line = strrchr(text, '\n');
    line = line ? line + 1 : text;
    g_autofree char *start = g_utf8_make_valid(line, (gssize)MIN(strlen(line), MOST_QUOTED));
    for (char *each = start; *each; each++)
        if (g_ascii_iscntrl(*each))
            *each = ' ';
    return *start ? g_strconcat(": ", start, NULL) : g_strdup("");
}

static char *describe_failure(const child_job *job, const child_result *result, int status,
                              const char *output) {
    g_autofree char *words = last_words(output);
    if (result->timed_out)
        return g_strdup_printf("timeout: no result after %g s", job->timeout);
    if (WIFSIGNALED(status))
        return g_strdup_printf("crashed: SIG%s%s", sigabbrev_np(WTERMSIG(status)) ?: "RT", words);
    if (json_is_string(result->reply))
        return g_strconcat("failed: ", json_string_value(result->reply), NULL);
    if (!result->reply || WEXITSTATUS(status))
        return g_strdup_printf("failed: exited early with status %d%s", WEXITSTATUS(status), words);
    return NULL;
}

child_result child_run(const child_job *job) {
    channel reply = channel_open(MOST_REPLY), output = channel_open(MOST_OUTPUT);
    GPid child = spawn(job, &reply, &output);
    child_result result = {0};
    int process = (int)syscall(SYS_pidfd_open, child, 0);
    result.timed_out =
        !collect((channel *[]){&reply, &output}, process, seconds_now() + job->timeout);
    close(process);

    int status;
    kill(-child, SIGKILL); /* an exiting process keeps its own status */
    waitpid(child, &status, 0);
    close(reply.ends[0]);
    close(output.ends[0]);

    result.reply = json_loads(reply.text->str, JSON_DECODE_ANY, NULL);
    g_string_free(reply.text, TRUE);
    result.failure = describe_failure(job, &result, status, output.text->str);
    g_string_free(output.text, TRUE);
    if (result.failure)
        g_clear_pointer(&result.reply, json_decref);
    return result;
}

void child_result_clear(child_result *result) {
    json_decref(result->reply);
    g_free(result->failure);
}

child_job child_job_from(int argc, char **argv) {
    json_t *request = argc == 4 ? json_loads(argv[3], 0, NULL) : NULL;
    if (!request)
        refuse("'%s' is for poolbench's own use. See 'poolbench --help'.", argv[0]);
    return (child_job){argv[0], argv[1], argv[2], .request = request};
}

void child_reply(const json_t *reply) {
    static GMutex first_to_answer;
    g_mutex_lock(&first_to_answer);
    json_dumpfd(reply, REPLY_DESCRIPTOR, JSON_COMPACT | JSON_ENCODE_ANY);
    _exit(EXIT_DONE);
}

void child_fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    child_reply(json_string(g_utf8_make_valid(cause, -1)));
}
