/* A script is a sequence of pool operations: what a rule runs, and what a failure shows. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* A step that needs an open pool does nothing without one, so any part of a script is a script.
 * One that needs an optional function of the pool falls back on autorelease. */
typedef enum {
    DO_END,
    DO_PUSH,
    DO_POP,         /* one pop, which ends `count` pools */
    DO_AUTORELEASE, /* new objects, whose last reference the pool holds */
    DO_REPEAT,      /* `extent` long-lived objects in turn */
    DO_AGAIN,       /* the `extent`th newest new object of the top pool */
    DO_BATCH,       /* one call for `count` new objects */
    DO_DEFER,
    DO_OFFER,
    DO_CLAIM,               /* asks for the newest new object that is pending */
    DO_NEST,                /* push and autorelease */
    DO_UNWIND,              /* `count` pops of one pool each */
    DO_TOKEN_AT_EVERY_SLOT, /* a small pool, then an entry outside it: a token at every position */
    DO_CYCLE,               /* a pool of `extent` new objects */
    DO_OTHER_THREAD,        /* which starts, uses a pool and ends */
    DO_DRAIN_ALL,
    DO_CATCH_UP,
    DO_ASK_BYTES,
    DO_ASK_IS_OPEN,
    DO_ASK_WALK,
    DO_CONFIGURE,      /* with a setting that no pool has */
    DO_KEEP_SURVIVORS, /* these three make `count` objects in the pool's own memory */
    DO_CHURN,
    DO_WEIGH_ENTRIES,
    DO_POP_AGAIN,
    DO_POP_FOREIGN,
    DO_POP_INVENTED,
} script_action;

/* What the dealloc of each new object does, with `extent` objects of its own. */
typedef enum {
    DEALLOC_QUIET,
    DEALLOC_AUTORELEASES,
    DEALLOC_USES_POOL,
    DEALLOC_LEAVES_POOL,
    DEALLOC_CHAINS, /* autoreleases one, whose dealloc autoreleases the next */
} script_dealloc;

typedef struct {
    script_action action;
    unsigned count;
    unsigned extent;
    script_dealloc dealloc;
} script_step;

typedef enum {
    ON_MAIN_THREAD,
    ON_NEW_THREAD,
    ON_THREADS_IN_TURN, /* two threads each run all of it, alternating at every step */
    ON_THREADS_AT_ONCE,
    ON_ENDING_THREAD,  /* which may use no pool, and ends with entries pending */
    ON_STACKS_IN_TURN, /* two stacks each run all of it, each step on a new thread, and are freed */
} script_threads;

enum { SCRIPT_MAX_STEPS = 96, SCRIPT_LONG_LIVED = 6, SCRIPT_ALL_POOLS = 1000000 };

typedef struct {
    script_threads threads;
    script_step steps[SCRIPT_MAX_STEPS + 1]; /* up to the first DO_END */
} script;

unsigned script_length(const script *self);

/* Ends with a pop of whatever is open, if the script's threads must not end inside a pool. */
script script_closed(const script *self);

/* Steps drawn from the required operations, and from those in the `extra` set of 1 << action. */
script script_random(GRand *random, script_threads threads, unsigned extra);

/* Divides the counts until the script makes about `max` entries or fewer. True if it had to. */
bool script_fit(script *self, double max);

/* The script in words, a line a step. */
char *script_describe(const script *self);
