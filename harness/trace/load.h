/* Trace files as the commands meet them. */
#pragma once

#include "workloads/trace/trace.h"

#include <glib.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(trace, trace_free)

/* Refuses a file that is missing, foreign or damaged, naming the offset. */
trace *trace_load(const char *path);

/* If the file was cut short, says how much of it is used. */
void trace_mention_truncation(const trace *self, const char *path);

/* Such as "autogsdoc@5f0c91e2": the file's name and its checksum, so that two traces never share
 * a name. Free it. */
char *trace_name(const trace *self, const char *path);
