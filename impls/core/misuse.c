#include "core/pool.h"

void bad_token(const void *token, token_fault fault) {
    static const char *const causes[] = {
        [TOKEN_POPPED] = ("was already popped, itself or with a pool around it. Fibers that yield "
                          "with a pool open each need an arpool_stack"),
        [TOKEN_FOREIGN] = "belongs to another thread or fiber; pop a pool where it was pushed",
        [TOKEN_INVENTED] = "is invalid: it was invented, for no push returned it",
        [TOKEN_UNKNOWN] = "belongs to another thread or fiber, was already popped, or was invented",
    };
    arpool_fatal("bad pop: token %p %s", token, causes[fault]);
}

void bad_pop_in_dealloc(void) {
    arpool_fatal(
        "bad pop: a dealloc popped the pool being drained or one outside it, or yielded to "
        "a fiber that did. Each fiber needs an arpool_stack of its own");
}

void bad_cleanup(const void *pointer) {
    arpool_fatal("a null cleanup or release function was given for %p", pointer);
}
