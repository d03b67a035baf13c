/* Pools are compiled for the fast, static kind of thread-local storage. A process must set that
 * aside when it starts, and glibc takes it out of every thread's stack. */
#pragma once

#include <stddef.h>

/* The room that this module needs, with some over for the libraries that it loads. */
size_t tls_room_for(const char *module_path);

/* In the child: gives new threads that much more stack. The storage is at the top of a stack, so
 * `offset` moves both within their pages. */
void tls_grow_stacks(const char *module_path, size_t offset);
