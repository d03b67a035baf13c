/* Thread-local state, and the work that is done when a thread ends or forks. */
#include "core/nursery/nursery.h"
#include "core/object.h"

#include <pthread.h>

/* The first autorelease opens the gate, unless a debug mode is on. */
ARPOOL_THREAD_LOCAL arpool_thread_state arpool_this_thread = {.gate = ARPOOL_GATE_SHUT,
                                                              .fast_levels = ARPOOL_LEVELS_NOT_SET,
                                                              .heap = &no_heap,
                                                              .nursery_largest =
                                                                  ARPOOL_NURSERY_LARGEST,
                                                              .bias = ARPOOL_NO_BIAS};

/* Written only in a new child process, while it has one thread. */
unsigned arpool_forks;

static ARPOOL_THREAD_LOCAL arpool_exit_hook *armed_hooks;
static pthread_key_t exit_key;

static void run_hooks(void *unused) {
    (void)unused;
    while (armed_hooks) {
        arpool_exit_hook *hook = armed_hooks;
        armed_hooks = hook->next;
        hook->armed = false;
        hook->run(hook);
    }
}

void arpool_at_thread_exit(arpool_exit_hook *hook) {
    if (hook->armed)
        return;
    if (!armed_hooks && pthread_setspecific(exit_key, hook) != 0)
        arpool_fatal("out of memory for a thread's exit hook");
    hook->armed = true;
    hook->next = armed_hooks;
    armed_hooks = hook;
}

/* Key destructors run in the order of their keys, for four rounds. To drain what another destructor
 * autoreleases in the last round, ours must come after it. So take the last of the 32 keys that
 * glibc stores without allocating, and give the others back. */
AT_LOAD static void create_exit_key(void) {
    enum { LAST_CHEAP_KEY = 31 };
    pthread_key_t lower[LAST_CHEAP_KEY];
    size_t taken = 0;
    for (;;) {
        int error = pthread_key_create(&exit_key, run_hooks);
        if (error)
            arpool_fatal("cannot create a thread key: %s", strerror(error));
        if (exit_key >= LAST_CHEAP_KEY || taken == LAST_CHEAP_KEY)
            break;
        lower[taken++] = exit_key;
    }
    while (taken)
        pthread_key_delete(lower[--taken]);
}

/* Every other owner of biased objects is gone, without having closed its remote list. */
static void count_fork(void) {
    nursery_after_fork();
    arpool_forks++;
    if (arpool_this_thread.owner)
        arpool_this_thread.owner->forks = arpool_forks;
}

AT_LOAD static void watch_forks(void) {
    if (pthread_atfork(NULL, NULL, count_fork) != 0)
        arpool_fatal("out of memory for a fork handler");
}
