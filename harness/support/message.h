/* What poolbench says on standard error, and how it ends. */
#pragma once

#include <glib.h>

enum {
    EXIT_DONE = 0,
    EXIT_FAILED = 1,    /* a sample, a check or the regression check */
    EXIT_BAD_INPUT = 2, /* usage, names, numbers, files */
};

/* Prints "poolbench: ..." and a newline. */
void say(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Says what was wrong, where, and what to do, then exits with EXIT_BAD_INPUT. */
G_NORETURN void refuse(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* "unknown workload 'fil'; did you mean 'fill'? Choose from ...", with `known` null-terminated. */
char *describe_unknown(const char *kind, const char *name, const char *const *known);

/* The index of `name` in `known`, in any letter case. Refuses a name that is not there, saying
 * first where it came from, unless `origin` is null. */
int choose(const char *kind, const char *name, const char *const *known, const char *origin);
