/* Why a recording holds little or nothing. */
#pragma once

#include "harness/trace/record/spool.h"

#include <glib.h>
#include <stdbool.h>

/* Says what the program started that could not be recorded, and returns whether there was any. Ask
 * once it has been reaped. */
bool say_gaps(const spool_header *header);

/* Completes "the program ended and ...". */
const char *explain_silence(const spool_header *header, bool saw_pools, bool has_gaps);
