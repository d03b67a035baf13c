/* What the rest of the core needs of the nursery, besides arpool/detail/nursery.h. */
#pragma once

#include <arpool/detail/nursery.h>

/* Has nothing ready and owns no slab, so the fast paths need no test for a thread's first use. */
extern arpool_heap no_heap;

/* Whether the program runs under LeakSanitizer, alone or in AddressSanitizer, or under Valgrind. */
bool has_leak_checker(void);

/* At load, once the debug modes are set. */
void nursery_choose(void);

/* In a child process, while it has one thread. */
void nursery_after_fork(void);

/* A whole slab, aligned to its size, which any thread may give back. Null if memory has run out. */
void *nursery_borrow_slab(void);
void nursery_return_slab(void *memory);
