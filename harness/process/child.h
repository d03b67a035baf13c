/* Runs one of poolbench's hidden commands on a pool, in a process of its own. poolbench itself
 * never loads a pool, so nothing that a pool does can take it down. */
#pragma once

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>

typedef struct {
    const char *command;
    const char *pool_path, *pool_settings;
    const json_t *request; /* optional */
    const char *preload;   /* optional */
    double timeout;        /* seconds */
} child_job;

typedef struct {
    json_t *reply; /* null unless the child replied and ended well */
    char *failure; /* else "timeout: ...", "crashed: ..." or "failed: ...", on one line */
    bool timed_out;
} child_result;

child_result child_run(const child_job *job);
void child_result_clear(child_result *result);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(child_result, child_result_clear)

/* In the child: the job, from the command's arguments. */
child_job child_job_from(int argc, char **argv);

/* In the child: answer and exit, without running a pool's exit handlers. Any thread may. */
G_NORETURN void child_reply(const json_t *reply);
G_NORETURN void child_fail(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* A monotonic clock. */
double seconds_now(void);
