/* Watches programs being started, to know why one of them was not recorded. */
#include "harness/trace/recorder/recorder.h"

#include <spawn.h>
#include <string.h>

static bool has_variable(char *const *environment, const char *start) {
    for (; environment && *environment; environment++)
        if (strncmp(*environment, start, strlen(start)) == 0)
            return (*environment)[strlen(start)];
    return false;
}

/* Counts an obstacle beforehand, since an exec that succeeds does not return. */
static obstacle note_start(const char *program, char *const *environment) {
    if (!attached_spool())
        return OBSTACLE_COUNT;
    bool is_preloaded =
        has_variable(environment, SPOOL_VARIABLE "=") && has_variable(environment, "LD_PRELOAD=");
    obstacle met = is_another_user() ? OBSTACLE_USER
                   : is_preloaded    ? OBSTACLE_NOT_LOADED
                                     : OBSTACLE_ENVIRONMENT;
    note_obstacle(met, program);
    return met;
}

static int note_outcome(obstacle counted, int failure) {
    if (failure && counted != OBSTACLE_COUNT)
        attached_spool()->obstacles[counted].count--;
    return failure;
}

INTERPOSED int execve(const char *path, char *const arguments[], char *const environment[]) {
    obstacle counted = note_start(path, environment);
    return note_outcome(counted, ORIGINAL(execve)(path, arguments, environment));
}

INTERPOSED int execvpe(const char *file, char *const arguments[], char *const environment[]) {
    obstacle counted = note_start(file, environment);
    return note_outcome(counted, ORIGINAL(execvpe)(file, arguments, environment));
}

INTERPOSED int execv(const char *path, char *const arguments[]) {
    return execve(path, arguments, environ);
}

INTERPOSED int execvp(const char *file, char *const arguments[]) {
    return execvpe(file, arguments, environ);
}

INTERPOSED int posix_spawn(pid_t *process, const char *path,
                           const posix_spawn_file_actions_t *actions,
                           const posix_spawnattr_t *attributes, char *const arguments[],
                           char *const environment[]) {
    obstacle counted = note_start(path, environment);
    return note_outcome(
        counted, ORIGINAL(posix_spawn)(process, path, actions, attributes, arguments, environment));
}

INTERPOSED int posix_spawnp(pid_t *process, const char *file,
                            const posix_spawn_file_actions_t *actions,
                            const posix_spawnattr_t *attributes, char *const arguments[],
                            char *const environment[]) {
    obstacle counted = note_start(file, environment);
    return note_outcome(counted, ORIGINAL(posix_spawnp)(process, file, actions, attributes,
                                                        arguments, environment));
}
