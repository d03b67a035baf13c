#include "core/pool.h"

#include <execinfo.h>

ARPOOL_THREAD_LOCAL unsigned drains_begun;

void bad_token(const void *token, token_fault fault) {
    static const char *const causes[] = {
        [TOKEN_POPPED] = "was already popped, itself or with a pool around it",
        [TOKEN_FOREIGN] = "belongs to another thread; pop a pool on the thread that pushed it",
        [TOKEN_INVENTED] = "is invalid: it was invented, for no push returned it",
        [TOKEN_UNKNOWN] = "belongs to another thread, was already popped, or was invented",
    };
    arpool_fatal("bad pop: token %p %s", token, causes[fault]);
}

void bad_pop_in_dealloc(void) {
    arpool_fatal("bad pop: a dealloc popped the pool being drained, or one outside it");
}

void bad_cleanup(const void *pointer) {
    arpool_fatal("arpool_defer was given a null cleanup for %p", pointer);
}

/* The linker's bounds for the RUNS_DEALLOCS functions. */
extern const char __start_arpool_drains[] __attribute__((visibility("hidden")));
extern const char __stop_arpool_drains[] __attribute__((visibility("hidden")));

static unsigned drains_on_call_stack(void) {
    enum { MAX_FRAMES = 4096 };
    void **frames = allocated(malloc(MAX_FRAMES * sizeof *frames), "a backtrace");
    unsigned drains = 0;
    for (int i = backtrace(frames, MAX_FRAMES); i-- > 0;)
        drains += (uintptr_t)frames[i] > (uintptr_t)__start_arpool_drains &&
                  (uintptr_t)frames[i] <= (uintptr_t)__stop_arpool_drains;
    free(frames);
    return drains;
}

/* A jump out of a dealloc tells the drain nothing, so only the call stack can say. */
void require_drain_abandoned(void) {
    if (!drains_begun)
        return;
    unsigned running = drains_on_call_stack();
    if (running >= drains_begun)
        bad_pop_in_dealloc();
    drains_begun = running;
}
