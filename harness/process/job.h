/* A command of the program in sample/, on one pool. poolbench itself never loads a pool, so nothing
 * that a pool does can take it down. */
#pragma once

#include "harness/process/child.h"

typedef struct {
    const char *program, *command;
    const char *pool_path, *pool_settings;
    const json_t *request;        /* optional */
    const char *const *variables; /* optional: names and values in turn, for its environment */
    int input;                    /* optional: its standard input */
    const char *const *wrapper;   /* optional: a command to run it under */
    guint32 address_seed;         /* optional */
} job;

child job_start(const job *self);

/* Waits for the reply. If there is none, `failure` says why. Free both. */
json_t *job_finish(child *process, double seconds, char **failure);
json_t *job_run(const job *self, double seconds, char **failure);
