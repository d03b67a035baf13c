/* The life of an arpool_owner, which outlasts its thread while biased objects name it. */
#pragma once

#include <arpool/detail/thread.h>

/* Its size and alignment: a cache line of its own, for other threads write its remote list. */
enum { OWNER_BYTES = 64 };

arpool_owner *owner_new(void);

/* Changes `objects_after_exit`, and frees the record when that reaches zero. */
void owner_unref(arpool_owner *owner, int64_t change);
