/* poolbench's side of the spool. */
#pragma once

#include "harness/trace/spool.h"

#include <stdio.h>
#include <sys/types.h>

/* `path` is where other processes can open it, until poolbench ends. Free the path. */
spool *spool_create(char **path);

/* Writes the trace of one process: `program` if it used pools, or else, as with a wrapper script,
 * its busiest descendant. Says what was left out. */
void spool_write_trace(const spool *self, pid_t program, FILE *file);
