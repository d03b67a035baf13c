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

/* More options for the next command_parse, from another file than its caller's. Copies the list. */
void command_add_options(const GOptionEntry *options);

/* Fills in `options`, answers --help and refuses bad usage. Returns the operands, without "--". */
GStrv command_parse(const command *self, const GOptionEntry *options, int argc, char **argv);
