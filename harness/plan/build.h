/* An installed copy of poolbench, whose pools can take part in a run: this one, or another. Each
 * takes its own samples, so its workloads and library are its own too. */
#pragma once

#include "harness/plan/inputs.h"

#include <stdbool.h>

typedef struct {
    char *label; /* null for this one */
    char *modules, *program;
    const char *digest; /* of its binaries, which also hold the names of its compiler and flags */
    json_t *facts;      /* version, compiler, flags and that digest, for a run's details */
    bool has_layouts;   /* of its libraries and its call binding */
    bool has_nursery;
} build;

/* `prefix` is null for this one. Refuses a folder that holds no poolbench that can take part. */
build *build_open(const char *label, const char *prefix, inputs *watched);
void build_free(void *self);

/* The hidden command that another poolbench runs to open this one. */
int build_describe_main(int argc, char **argv);
