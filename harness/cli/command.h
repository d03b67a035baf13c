/* A subcommand is one file in this folder and one line of the table in main.c. */
#pragma once

#include <glib.h>

typedef struct {
    const char *name;
    const char *operands; /* for --help, such as "FILE.csv..." */
    const char *summary;  /* null hides a command that only poolbench itself runs */
    int (*run)(int argc, char **argv);
} command;

#define BASELINE_HELP                                                                              \
    "The pool or label that speedups are over (default: baseline, or else the first)"

/* Fills in two lists of options, either of which may be null. Answers --help and refuses bad usage.
 * Returns the operands, without "--". */
GStrv command_parse_both(const command *self, const GOptionEntry *shared,
                         const GOptionEntry *options, int argc, char **argv);

static inline GStrv command_parse(const command *self, const GOptionEntry *options, int argc,
                                  char **argv) {
    return command_parse_both(self, NULL, options, argc, argv);
}
