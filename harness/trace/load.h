/* Trace files as the commands meet them. Each call refuses a file that is missing, foreign or
 * damaged, naming the offset. */
#pragma once

#include "harness/trace/decode.h"
#include "harness/trace/describe.h"

/* If the file was cut short, this says how much of it is used. */
json_t *trace_load_description(const char *path);

trace *trace_load(const char *path);

/* Puts the steps in shared memory, so that no sample has to decode them again. Returns the path at
 * which poolbench's children find them, until it ends. Free the path. */
char *trace_share(const trace *self);

/* Null if they cannot be mapped. */
trace *trace_map(const char *shared_path);
