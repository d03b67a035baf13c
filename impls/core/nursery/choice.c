/* Whether objects come from the nursery. A heap checker sees only what comes from malloc. */
#include "core/nursery/nursery.h"
#include "core/pool.h"

#include <strings.h>

/* Each is defined if the program runs under that sanitizer. AddressSanitizer has the first. */
#define IF_PRESENT __attribute__((weak, visibility("default")))
extern void __lsan_do_leak_check(void) IF_PRESENT;
extern void __hwasan_init(void) IF_PRESENT;
extern void __msan_init(void) IF_PRESENT;
extern void __tsan_init(void) IF_PRESENT;

static bool uses_nursery; /* atomic */

/* Valgrind preloads a library of its own into every program that it runs. */
bool has_leak_checker(void) {
    const char *preloaded = getenv("LD_PRELOAD");
    return __lsan_do_leak_check || (preloaded && strstr(preloaded, "/vgpreload_"));
}

static bool is_checked(void) {
    return has_leak_checker() || __hwasan_init || __msan_init || __tsan_init;
}

void nursery_choose(void) {
    const char *choice = secure_getenv("ARPOOL_ALLOCATOR");
    bool wanted = !is_checked();
    if (choice && strcasecmp(choice, "nursery") == 0)
        wanted = true;
    else if (choice && strcasecmp(choice, "malloc") == 0)
        wanted = false;
    else if (choice && *choice)
        fprintf(stderr, "arpool: unknown word '%s' in ARPOOL_ALLOCATOR; choose nursery or malloc\n",
                choice);
    uses_nursery = wanted && !debug_modes;
}

bool arpool_uses_nursery(void) {
    return __atomic_load_n(&uses_nursery, __ATOMIC_RELAXED);
}

void arpool_use_malloc(void) {
    __atomic_store_n(&uses_nursery, false, __ATOMIC_RELAXED);
    arpool_this_thread.nursery_largest = 0;
}
