/* The one way in which poolbench starts a process, waits for it and learns how it ended. */
#pragma once

#include <glib.h>
#include <jansson.h>
#include <signal.h>
#include <stdbool.h>
#include <time.h>

typedef struct {
    /* A program that is looked up in PATH, or else a function to run in a copy of this process. */
    const char *const *arguments;
    void (*function)(void *data);
    void *data;

    GStrv environment; /* optional */
    int input;         /* optional: its standard input */

    /* Optional: where its libraries and heap lie follows from this number, in place of the system's
     * random choice, if the system allows that. */
    guint32 address_seed;

    /* A child is isolated unless it is given this signal mask: it then shares our streams, process
     * group and ignored signals. An isolated one is not reached by Ctrl-C, which is no failure of
     * its own, and dies with us instead. */
    const sigset_t *foreground;
} child_options;

typedef struct {
    pid_t pid;
    int start_error; /* an errno value if the program could not be started */
    bool isolated;
    int process_file, reply_pipe, output_pipe;

    /* Set by child_finish. */
    int status;
    json_t *reply;
    char *output; /* the start of what it printed */
} child;

child child_start(const child_options *options);

/* The first of them to end, or null once `seconds` are used up. Time in which poolbench itself was
 * suspended does not count. */
child *child_wait(child *const *children, size_t count, double *seconds);

/* Kills it if it still runs, with its process group, and collects what it left. */
void child_finish(child *self);

/* Start, wait and finish. */
child child_run(const child_options *options, double seconds, bool *timed_out);

/* "crashed: ..." or "failed: ..." on one line, or null if it replied with an object. Free it. */
char *child_failure(const child *self);

void child_clear(child *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(child, child_clear)

/* In the child: answer and exit, without running a pool's exit handlers. Any thread may. */
G_NORETURN void child_reply(const json_t *reply);
G_NORETURN void child_fail(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* A monotonic clock. */
double seconds_now(void);
double clock_seconds(clockid_t clock);
