/* For workloads whose threads share memory, and whose fresh objects may die on any of them. */
#pragma once

#include "workloads/support/objects.h"

/* A tear_down: adds this thread's deaths to the total. */
ARPOOL_API void toll_tear_down(void *state, const workload_task *task);

/* For an unshare: requires that total, and starts it again. */
ARPOOL_API void toll_require(uint64_t made);

/* Zeroed memory that begins a page, so that it shares no cache line with anything else. */
ARPOOL_API void *workload_pages(size_t bytes);

enum { WORKLOAD_PAGE = 4096 };
