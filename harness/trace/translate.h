/* Turns one thread's calls, which hold addresses, into events, which hold only their pattern. */
#pragma once

#include "harness/trace/spool.h"
#include "workloads/trace/write.h"

void translate_thread(const spool_chunk *chunk, trace_writer *out);
