/* What all of arpool's pools share: boxes, inspection, misuse and the debug modes. */
#pragma once

#include "core/object.h"
#include "core/symbols.h"

#include <arpool/detail/front.h>
#include <arpool/stack.h>

/* A pool's walk reports its pages and entries, newest first. */
typedef struct {
    enum { ENTRY_PAGE, ENTRY_BOUNDARY, ENTRY_OBJECT, ENTRY_CLEANUP } kind;
    const void *place;
    void *value; /* the token, the object or the cleanup's argument */
    void (*cleanup)(void *);
    size_t releases;      /* that the entry stands for */
    bool hot, cold, full; /* of a page */
} pool_entry;

struct arpool_walker {
    void (*visit)(arpool_walker *self, const pool_entry *entry);
};

/* An object that stands in a slot for something that does not fit one. */
typedef struct {
    arpool_object base;
    void *pointer;
    void (*cleanup)(void *);
} cleanup_box;

extern const arpool_class cleanup_box_class;

/* Misuse. */
typedef enum { TOKEN_POPPED, TOKEN_FOREIGN, TOKEN_INVENTED, TOKEN_UNKNOWN } token_fault;

ARPOOL_NORETURN void bad_token(const void *token, token_fault fault);
ARPOOL_NORETURN void bad_pop_in_dealloc(void);
ARPOOL_NORETURN void bad_cleanup(const void *pointer);

/* A pool calls this before it takes storage or opens a first pool. It has the stack drained when
 * the thread ends, and stops the program if the thread is using another design. */
void thread_use_pool(const arpool_plugin *pool);

/* Null on a thread's own stack. */
const void *running_fiber_stack(void);

/* For switch_stack. The state was just written a word at a time, and a wider load would have to
 * wait for those stores to reach the cache. */
ARPOOL_INLINE void copy_words(void *to, const void *from, size_t bytes) {
    typedef uintptr_t __attribute__((may_alias)) word;
#pragma GCC unroll 8
    for (size_t i = 0; i < bytes / sizeof(word); i++)
        ((word *)to)[i] = ((const volatile word *)from)[i];
}

/* Debug modes: set once, when the library loads. */
enum {
    DEBUG_PAGE_PER_POOL = 1 << 0,
    DEBUG_MISSING_POOLS = 1 << 1,
    DEBUG_HIGH_WATER = 1 << 2,
    DEBUG_SITES = 1 << 3,
    DEBUG_ZOMBIES = 1 << 4,
};

extern unsigned debug_modes __attribute__((visibility("hidden")));

/* Before a pop under a debug mode. Returns the thread's high-water mark. */
size_t debug_note_slots_in_use(const arpool_plugin *pool, size_t slots);
void debug_report_missing_pool(void *object, arpool_site site);

void zombie_record_death(arpool_object *object);

/* For an object whose dealloc has returned, while deaths are watched. False if it is to be freed.
 */
bool zombie_keep(arpool_object *object);
const char *zombie_class_name(const arpool_object *object);
bool zombies_asan_needs_help(void);

/* ARPOOL_DEBUG=sites puts each object in a box that remembers who autoreleased it. An empty box,
 * the first entry of each pool, remembers who pushed that. */
typedef struct site_box {
    arpool_object base;
    arpool_object *object;
    arpool_site site;
    struct site_box *older, *newer; /* the object's other pending boxes, on any thread */
} site_box;

extern const arpool_class site_box_class;

/* Null if the entry is anything else. */
const site_box *site_box_in(const pool_entry *entry);

site_box *site_box_new(arpool_object *object, arpool_site site);
void sites_note_push(const arpool_plugin *pool, arpool_site site);
void sites_stop_if_pending(const arpool_object *object);
void sites_print_summary(const arpool_plugin *pool, FILE *out);
code_name site_describe(arpool_site site);

/* A count for each site. Programs have few, so it is a list. */
typedef struct {
    struct site_count {
        arpool_site site;
        size_t count;
    } * sites;
    size_t length;
} site_counts;

/* Returns the site's count afterwards. */
size_t site_counts_add(site_counts *counts, arpool_site site, size_t count);

/* The debug modes' shared records have a lock. Nothing else in arpool does. */
void debug_lock(void);
void debug_unlock(void);
