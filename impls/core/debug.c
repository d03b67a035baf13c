/* ARPOOL_DEBUG, and its missing-pools and high-water reports. */
#include "core/nursery/nursery.h"
#include "core/pool.h"

#include <pthread.h>
#include <strings.h>

unsigned debug_modes;
bool arpool_watches_deaths;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

void debug_lock(void) {
    pthread_mutex_lock(&lock);
}

void debug_unlock(void) {
    pthread_mutex_unlock(&lock);
}

static unsigned mode_named(const char *word, size_t length) {
    static const char *const names[] = {"page-per-pool", "missing-pools", "high-water", "sites",
                                        "zombies"};
    for (unsigned bit = 0; bit < sizeof names / sizeof *names; bit++)
        if (strlen(names[bit]) == length && strncasecmp(word, names[bit], length) == 0)
            return 1U << bit;
    fprintf(stderr, "arpool: unknown word '%.*s' in ARPOOL_DEBUG; choose from %s, %s, %s, %s, %s\n",
            (int)length, word, names[0], names[1], names[2], names[3], names[4]);
    return 0;
}

AT_LOAD static void read_debug_modes(void) {
    const char *separators = ", ", *words = secure_getenv("ARPOOL_DEBUG");
    while (words && *(words += strspn(words, separators))) {
        size_t length = strcspn(words, separators);
        debug_modes |= mode_named(words, length);
        words += length;
    }
    arpool_watches_deaths = debug_modes || zombies_asan_needs_help();
    nursery_choose();
    if (debug_modes)
        pthread_atfork(debug_lock, debug_unlock, debug_unlock);
}

ARPOOL_API void arpool_missing_pool(void *object);

__attribute__((noinline)) void arpool_missing_pool(void *object) {
    __asm__ volatile("" : : "r"(object)); /* keeps the call, for a debugger to stop at */
}

void debug_report_missing_pool(void *object, arpool_site site) {
    static site_counts reported;
    debug_lock();
    bool first = site_counts_add(&reported, site, 1) == 1;
    debug_unlock();
    if (first)
        fprintf(stderr,
                "arpool: missing pool: %s %p was autoreleased with no pool open, by %s, and is "
                "leaked. Break on arpool_missing_pool to debug.\n",
                object_class_name(object), object, site_describe(site).text);
    arpool_missing_pool(object);
}

size_t debug_note_slots_in_use(const arpool_plugin *pool, size_t slots) {
    enum { WORTH_LOGGING = 256 };
    static ARPOOL_THREAD_LOCAL size_t mark;
    if (!(debug_modes & DEBUG_HIGH_WATER) || slots <= mark + WORTH_LOGGING)
        return mark;
    mark = slots;

    flockfile(stderr);
    fprintf(stderr, "arpool: new high-water mark of %zu entries on thread %#lx, popped at:\n", mark,
            (unsigned long)pthread_self());
    call_stack_print_current();
    sites_print_summary(pool, stderr);
    funlockfile(stderr);
    return mark;
}
