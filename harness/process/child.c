#include "harness/process/child.h"

#include "harness/support/message.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <sys/personality.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>

/* The reply has a descriptor of its own, so that a pool may print what it likes. */
enum { REPLY_DESCRIPTOR = 3, PIPE_CAPACITY = 1 << 16, LONGEST_QUOTE = 200 };

double clock_seconds(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

double seconds_now(void) {
    return clock_seconds(CLOCK_MONOTONIC);
}

static void isolate(pid_t parent, int reply, int output) {
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent)
        _exit(EXIT_FAILED);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    for (int number = 1; number < SIGRTMIN; number++)
        signal(number, SIG_DFL);
    dup2(output, STDOUT_FILENO);
    dup2(output, STDERR_FILENO);
    dup2(reply, REPLY_DESCRIPTOR);
}

/* Without randomisation, Linux maps libraries from just under the room that it leaves the stack. */
static void choose_addresses(guint32 seed) {
    const rlim_t least_room = 128 << 20;
    struct rlimit stack;
    getrlimit(RLIMIT_STACK, &stack);
    stack.rlim_cur = least_room + (rlim_t)(seed >> 8) * 4096;
    if (setrlimit(RLIMIT_STACK, &stack) == 0)
        personality(personality(0xffffffff) | ADDR_NO_RANDOMIZE);
}

static G_NORETURN void become_child(const child_options *options, int start_error) {
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, options->foreground ?: &none, NULL);
    if (options->function) {
        close(start_error);
        options->function(options->data);
        _exit(EXIT_DONE);
    }
    if (options->address_seed)
        choose_addresses(options->address_seed);
    execvpe(*options->arguments, (char *const *)options->arguments,
            options->environment ?: environ);
    _exit(write(start_error, &errno, sizeof errno) < 0 ? EXIT_BAD_INPUT : EXIT_FAILED);
}

/* The pipes are read once the child has ended. What does not fit in them is dropped. */
child child_start(const child_options *options) {
    int reply[2], output[2], start_error[2];
    pid_t parent = getpid(), pid = -1;
    fflush(NULL); /* or a function that calls exit would write our buffers a second time */
    if (pipe2(reply, O_CLOEXEC | O_NONBLOCK) || pipe2(output, O_CLOEXEC | O_NONBLOCK) ||
        pipe2(start_error, O_CLOEXEC) || (pid = fork()) < 0)
        refuse("cannot start a process: %s", g_strerror(errno));
    if (pid == 0) {
        dup2(options->input, STDIN_FILENO);
        if (!options->foreground)
            isolate(parent, reply[1], output[1]);
        become_child(options, start_error[1]);
    }
    child self = {pid, .isolated = !options->foreground,
                  .process_file = (int)syscall(SYS_pidfd_open, pid, 0), .reply_pipe = reply[0],
                  .output_pipe = output[0]};
    close(reply[1]);
    close(output[1]);
    close(start_error[1]);
    if (self.process_file < 0 ||
        TEMP_FAILURE_RETRY(read(start_error[0], &self.start_error, sizeof(int))) < 0)
        refuse("cannot watch a process: %s", g_strerror(errno));
    close(start_error[0]);
    return self;
}

child *child_wait(child *const *children, size_t count, double *seconds) {
    const double longest_step = 0.1;
    struct pollfd watched[count];
    for (size_t i = 0; i < count; i++)
        watched[i] = (struct pollfd){children[i]->process_file, POLLIN, 0};
    do {
        double start = seconds_now(), step = CLAMP(*seconds, 0, longest_step);
        int ready = poll(watched, count, (int)ceil(1000 * step));
        *seconds -= fmin(seconds_now() - start, longest_step);
        for (size_t i = 0; ready > 0 && i < count; i++)
            if (watched[i].revents)
                return children[i];
    } while (*seconds > 0);
    return NULL;
}

static char *take_contents(int pipe) {
    g_autofree char *bytes = g_malloc(PIPE_CAPACITY);
    ssize_t length = read(pipe, bytes, PIPE_CAPACITY);
    close(pipe);
    return g_utf8_make_valid(bytes, MAX(length, 0));
}

void child_finish(child *self) {
    if (self->isolated)
        kill(-self->pid, SIGKILL);
    kill(self->pid, SIGKILL); /* a process that is exiting keeps its own status */
    TEMP_FAILURE_RETRY(waitpid(self->pid, &self->status, 0));
    close(self->process_file);
    g_autofree char *reply = take_contents(self->reply_pipe);
    self->reply = json_loads(reply, JSON_DECODE_ANY, NULL);
    self->output = take_contents(self->output_pipe);
}

child child_run(const child_options *options, double seconds, bool *timed_out) {
    child self = child_start(options);
    *timed_out = !child_wait((child *[]){&self}, 1, &seconds);
    child_finish(&self);
    return self;
}

/* ": " and the last line printed, which is usually the cause. */
static char *last_line(const char *output) {
    g_autofree char *text = g_strchomp(g_strdup(output));
    const char *line = strrchr(text, '\n');
    line = line ? line + 1 : text;
    g_autofree char *start = g_utf8_make_valid(line, (gssize)MIN(strlen(line), LONGEST_QUOTE));
    for (char *each = start; *each; each++)
        if (g_ascii_iscntrl(*each))
            *each = ' ';
    return *start ? g_strconcat(": ", start, NULL) : g_strdup("");
}

char *child_failure(const child *self) {
    g_autofree char *line = last_line(self->output);
    if (self->start_error)
        return g_strconcat("failed: cannot start: ", g_strerror(self->start_error), NULL);
    if (WIFSIGNALED(self->status))
        return g_strdup_printf("crashed: SIG%s%s", sigabbrev_np(WTERMSIG(self->status)) ?: "RT",
                               line);
    if (json_is_string(self->reply))
        return g_strconcat("failed: ", json_string_value(self->reply), NULL);
    if (!self->reply || self->status)
        return g_strdup_printf("failed: exited early with status %d%s", WEXITSTATUS(self->status),
                               line);
    return NULL;
}

void child_clear(child *self) {
    json_decref(self->reply);
    g_free(self->output);
}

void child_reply(const json_t *reply) {
    static GMutex first_to_answer;
    g_mutex_lock(&first_to_answer);
    char *text = json_dumps(reply, JSON_COMPACT | JSON_ENCODE_ANY);
    _exit(write(REPLY_DESCRIPTOR, text, strlen(text)) < 0);
}

void child_fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    child_reply(json_string(g_utf8_make_valid(cause, -1)));
}
