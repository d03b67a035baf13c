/* What all of arpool's pools share: boxes, inspection, misuse and the debug modes. */
#pragma once

#include "core/object.h"

#include <arpool/detail/front.h>

/* A pool's walk reports its pages and entries, newest first. */
typedef struct {
    enum { ENTRY_PAGE, ENTRY_BOUNDARY, ENTRY_OBJECT, ENTRY_CLEANUP } kind;
    const void *place;
    void *value;          /* the token, the object or the cleanup's argument */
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

/* Marks a function that runs a pop's deallocs. It adds one to drains_begun meanwhile. */
#define RUNS_DEALLOCS __attribute__((noinline, section("arpool_drains")))

extern ARPOOL_THREAD_LOCAL unsigned drains_begun;

/* For a pop that would end a pool being drained. Stops the program if that drain is still running,
 * and returns if a longjmp, an exception or pthread_exit has left it. */
void require_drain_abandoned(void);

/* Debug modes: set once, when the library loads. */
enum {
    DEBUG_PAGE_PER_POOL = 1 << 0,
    DEBUG_MISSING_POOLS = 1 << 1,
    DEBUG_HIGH_WATER = 1 << 2,
    DEBUG_SITES = 1 << 3,
};

extern unsigned debug_modes;

/* Before a pop under a debug mode. Returns the thread's high-water mark. */
size_t debug_note_slots_in_use(const arpool_plugin *pool, size_t slots);
void debug_report_missing_pool(void *object, arpool_site site);
void debug_print_backtrace(void);

/* ARPOOL_DEBUG=sites puts each object in a box that remembers who autoreleased it. */
typedef struct site_box {
    arpool_object base;
    arpool_object *object;
    arpool_site site;
    struct site_box *older, *newer; /* the object's other pending boxes, on any thread */
} site_box;

extern const arpool_class site_box_class;

site_box *site_box_new(arpool_object *object, arpool_site site);
void sites_print_summary(const arpool_plugin *pool, FILE *out);

typedef struct {
    char text[256];
} site_name;

site_name site_describe(arpool_site site);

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
