#include "harness/check/rules.h"

/* clang-format off */
#define PUSH                      {DO_PUSH, .count = 1}
#define POP                       {DO_POP, .count = 1}
#define POP_ALL                   {DO_POP, .count = SCRIPT_ALL_POOLS}
#define NEW(objects)              {DO_AUTORELEASE, .count = (objects)}
#define REPEAT(times, distinct)   {DO_REPEAT, .count = (times), .extent = (distinct)}
#define AGAIN(from_top)           {DO_AGAIN, .count = 1, .extent = (from_top)}
#define PARENT(dealloc, children) {DO_AUTORELEASE, 1, (children), DEALLOC_##dealloc}
#define DO(action, times)         {DO_##action, .count = (times)}
#define SCRIPTS(...)              (const script[]){__VA_ARGS__, {0}}
#define ALONE(...)                {ON_MAIN_THREAD, {__VA_ARGS__}}

const check_rule check_rules[] = {
    {"no-early-release", "nothing is released before its pool is popped",
     .scripts = SCRIPTS(ALONE(PUSH, NEW(3), REPEAT(8, 2), PUSH, NEW(40)))},

    {"exactly-once", "a pop releases each entry exactly once",
     .scripts = SCRIPTS(ALONE(PUSH, POP, PUSH, NEW(3), POP, PUSH, NEW(40), POP, PUSH, POP),
                        ALONE(PUSH, REPEAT(5, 1), NEW(1), REPEAT(30, 3), REPEAT(30, 6), POP),
                        ALONE(PUSH, NEW(3), AGAIN(1), AGAIN(2), AGAIN(3), AGAIN(3), POP))},

    {"nesting", "a pop ends its own pool and those inside it, and no other",
     .scripts = SCRIPTS(ALONE(PUSH, NEW(2), PUSH, NEW(2), POP, NEW(1), PUSH, POP, POP),
                        ALONE(PUSH, REPEAT(2, 1), PUSH, REPEAT(2, 1), POP, REPEAT(1, 1), POP),
                        ALONE(DO(NEST, 4), {DO_POP, .count = 3}, NEW(1), DO(NEST, 2), POP_ALL,
                              DO(PUSH, 3), NEW(1), DO(UNWIND, 3)))},

    {"growth", "pools of any size and depth work, with a token at any position",
     .scripts = SCRIPTS(ALONE(PUSH, NEW(1), PUSH, NEW(20000), POP, NEW(1), POP, PUSH, NEW(9), POP),
                        ALONE(PUSH, REPEAT(1050000, 6), REPEAT(70000, 1), POP),
                        ALONE(DO(NEST, 2100), DO(UNWIND, 700), POP_ALL),
                        ALONE(PUSH, DO(TOKEN_AT_EVERY_SLOT, 4200), POP))},

    {"re-entrancy", "the same pop releases what its deallocs autorelease",
     .scripts = SCRIPTS(ALONE(PUSH, NEW(1), PUSH, NEW(2), PARENT(AUTORELEASES, 3), NEW(2), POP, POP),
                        ALONE(PUSH, NEW(2), PARENT(USES_POOL, 3), NEW(2), POP),
                        ALONE(PUSH, PUSH, NEW(2), PARENT(LEAVES_POOL, 3), NEW(2), POP, NEW(1), POP),
                        ALONE(PUSH, NEW(2), PARENT(CHAINS, 3000), POP),
                        ALONE(PUSH, NEW(9), PARENT(AUTORELEASES, 20000), NEW(9), POP),
                        ALONE(PUSH, NEW(9), PARENT(USES_POOL, 20000), NEW(9), POP),
                        ALONE(PUSH, {DO_TOKEN_AT_EVERY_SLOT, 2100, 3, DEALLOC_AUTORELEASES}, POP))},

    {"model", "random sequences agree with a trivial model", .random_scripts = 12},

    {"threads", "each thread's pools are independent",
     .scripts = SCRIPTS({ON_THREADS_IN_TURN, {PUSH, NEW(2), PUSH, NEW(2), POP, NEW(2000), POP}},
                        {ON_THREADS_AT_ONCE, {PUSH, DO(TOKEN_AT_EVERY_SLOT, 2100), REPEAT(50000, 6), POP}}),
     .random_scripts = 2, .random_threads = ON_THREADS_AT_ONCE},

    {"thread-hooks", "a thread's start and end leave other threads' pools alone",
     .uses = 1U << DO_OTHER_THREAD,
     .scripts = SCRIPTS(ALONE(PUSH, NEW(2), DO(OTHER_THREAD, 1), NEW(2), DO(OTHER_THREAD, 1), POP))},

    {"catch-up", "catch_up and thread_end release all that is due, and nothing else",
     .uses = 1U << DO_CATCH_UP,
     .scripts = SCRIPTS(ALONE(PUSH, NEW(2), PUSH, NEW(5000), POP, NEW(2), DO(CATCH_UP, 1), POP),
                        ALONE(PUSH, PUSH, {DO_AUTORELEASE, 2000, 2, DEALLOC_LEAVES_POOL}, POP,
                              NEW(2000), DO(CATCH_UP, 1), POP),
                        {ON_NEW_THREAD, {PUSH, NEW(5000), REPEAT(5000, 6), POP}})},

    {"keeps-up", "its backlog stays bounded without catch_up", .uses = 1U << DO_CATCH_UP,
     .scripts = SCRIPTS(ALONE(PUSH, {DO_CYCLE, 12, .extent = 20000}, POP),
                        ALONE(PUSH, {DO_CYCLE, 20000, .extent = 8}, POP))},

    {"allocation", "its objects are aligned, and intact for as long as they live",
     .uses = 1U << DO_KEEP_SURVIVORS,
     .scripts = SCRIPTS(ALONE(DO(KEEP_SURVIVORS, 20000)),
                        {ON_THREADS_AT_ONCE, {PUSH, NEW(2), DO(KEEP_SURVIVORS, 5000), POP}})},

    {"batches", "autorelease_all is autorelease on each object", .uses = 1U << DO_BATCH,
     .scripts = SCRIPTS(ALONE(PUSH, DO(BATCH, 1), PUSH, DO(BATCH, 17), POP, DO(BATCH, 5000), POP)),
     .random_scripts = 4},

    {"defer", "deferred cleanups follow the rules for entries", .uses = 1U << DO_DEFER,
     .scripts = SCRIPTS(ALONE(PUSH, DO(DEFER, 2), PUSH, NEW(1), DO(DEFER, 2000), POP, POP)),
     .random_scripts = 4},

    {"return-values", "only an offered entry is claimed; the rest are released",
     .uses = 1U << DO_OFFER | 1U << DO_CLAIM,
     .scripts = SCRIPTS(ALONE(PUSH, NEW(1), DO(CLAIM, 1), DO(OFFER, 2), DO(CLAIM, 2), POP),
                        ALONE(PUSH, DO(OFFER, 1), PUSH, DO(CLAIM, 1), POP, POP)),
     .random_scripts = 4},

    {"settings", "configure refuses a setting that it does not have", .uses = 1U << DO_CONFIGURE,
     .is_untimed = true, .scripts = SCRIPTS(ALONE(DO(CONFIGURE, 1)))},

    {"bytes-held", "bytes_held covers the pending entries, and changes nothing",
     .uses = 1U << DO_ASK_BYTES, .is_untimed = true,
     .scripts = SCRIPTS(ALONE(DO(ASK_BYTES, 1), PUSH, NEW(20000), DO(ASK_BYTES, 1), POP))},

    {"drain-all", "drain_all releases everything, and pools work after it",
     .uses = 1U << DO_DRAIN_ALL, .is_untimed = true,
     .scripts = SCRIPTS(ALONE(DO(NEST, 3), PARENT(LEAVES_POOL, 2), NEW(2000), DO(DRAIN_ALL, 1),
                              PUSH, NEW(2), POP, DO(DRAIN_ALL, 1)))},

    {"stacks", "a fiber's stack keeps its own pools, on any thread, until it is freed",
     .scripts = SCRIPTS({ON_STACKS_IN_TURN, {PUSH, NEW(2), PUSH, NEW(2000), POP, NEW(1), POP}},
                        {ON_STACKS_IN_TURN, {DO(NEST, 3), PARENT(LEAVES_POOL, 2), NEW(600)}}),
     .random_scripts = 1, .random_threads = ON_STACKS_IN_TURN},

    {"is-open", "is_open says whether a pool is", .uses = 1U << DO_ASK_IS_OPEN, .is_untimed = true,
     .scripts = SCRIPTS(ALONE(DO(ASK_IS_OPEN, 1), PUSH, DO(ASK_IS_OPEN, 1), DO(NEST, 2), POP,
                              DO(ASK_IS_OPEN, 1), POP_ALL, DO(ASK_IS_OPEN, 1)))},

    {"walk", "a walk shows every pending entry", .uses = 1U << DO_ASK_WALK, .is_untimed = true,
     .scripts = SCRIPTS(ALONE(PUSH, NEW(2000), PUSH, REPEAT(9, 2), DO(ASK_WALK, 1), POP_ALL,
                              DO(ASK_WALK, 1)))},

    {"newest-first", "a pop releases in reverse order, repeats included",
     ARPOOL_PROMISE_NEWEST_FIRST,
     .scripts = SCRIPTS(ALONE(PUSH, NEW(3), PUSH, NEW(3), POP_ALL), ALONE(PUSH, NEW(5000), POP),
                        ALONE(PUSH, NEW(3), AGAIN(2), POP), ALONE(PUSH, NEW(9), AGAIN(9), POP),
                        ALONE(PUSH, DO(BATCH, 20), DO(OFFER, 2), DO(DEFER, 2), POP)),
     .random_scripts = 4},

    {"bounded-pause", "no push, autorelease or pop makes more than max_releases releases",
     ARPOOL_PROMISE_BOUNDED_PAUSE, .uses = 1U << DO_CATCH_UP,
     .scripts = SCRIPTS(ALONE(PUSH, {DO_CYCLE, 3, .extent = 100000}, POP),
                        ALONE(DO(NEST, 20000), POP_ALL, PUSH, POP),
                        ALONE(PUSH, PARENT(CHAINS, 20000), PARENT(AUTORELEASES, 20000), POP,
                              PUSH, NEW(20000), POP))},

    {"no-storage", "the first entry of an object that it allocated takes no storage",
     ARPOOL_PROMISE_NO_STORAGE, .uses = 1U << DO_WEIGH_ENTRIES,
     .scripts = SCRIPTS(ALONE(DO(WEIGH_ENTRIES, 500000)))},

    {"reuses-memory", "the memory of dead objects is used again", ARPOOL_PROMISE_REUSES_MEMORY,
     .uses = 1U << DO_CHURN, .scripts = SCRIPTS(ALONE(DO(CHURN, 500000)))},

    {"thread-exit", "what is pending when a thread ends is released", ARPOOL_PROMISE_THREAD_EXIT,
     .scripts = SCRIPTS({ON_ENDING_THREAD, {DO(NEST, 3), NEW(2000)}},
                        {ON_ENDING_THREAD, {NEW(2), REPEAT(3, 1), PUSH, POP}},
                        {ON_ENDING_THREAD, {PUSH, PARENT(CHAINS, 9), PARENT(LEAVES_POOL, 2)}})},

    {"bad-tokens", "a popped, foreign or invented token stops the program",
     ARPOOL_PROMISE_BAD_TOKENS,
     .scripts = SCRIPTS(ALONE(PUSH, POP, DO(POP_AGAIN, 1)),
                        ALONE(PUSH, NEW(1), PUSH, NEW(1), POP, NEW(2), DO(POP_AGAIN, 1)),
                        ALONE(PUSH, NEW(1), DO(POP_FOREIGN, 1)),
                        ALONE(PUSH, NEW(1), DO(POP_INVENTED, 1)))},

    {"stale-tokens", "so does a token whose place a newer pool has taken",
     ARPOOL_PROMISE_STALE_TOKENS,
     .scripts = SCRIPTS(ALONE(PUSH, NEW(1), PUSH, POP, PUSH, NEW(1), DO(POP_AGAIN, 1)))},
    {0},
};
/* clang-format on */

static unsigned pool_actions(const arpool_plugin *pool) {
    bool has_hooks = pool->process_start || pool->thread_start || pool->thread_end;
    unsigned allocating = 1U << DO_KEEP_SURVIVORS | 1U << DO_CHURN | 1U << DO_WEIGH_ENTRIES;
    return (pool->allocate ? allocating : 0) | has_hooks << DO_OTHER_THREAD |
           !!pool->autorelease_all << DO_BATCH | !!pool->defer << DO_DEFER |
           !!pool->offer << DO_OFFER | !!pool->claim << DO_CLAIM |
           !!pool->configure << DO_CONFIGURE | !!pool->bytes_held << DO_ASK_BYTES |
           !!pool->drain_all << DO_DRAIN_ALL | !!pool->is_open << DO_ASK_IS_OPEN |
           !!pool->walk << DO_ASK_WALK | !!pool->catch_up << DO_CATCH_UP;
}

bool check_rule_concerns(const check_rule *rule, const arpool_plugin *pool) {
    if (rule->random_threads == ON_STACKS_IN_TURN)
        return pool->switch_stack;
    return !rule->uses || pool_actions(pool) & rule->uses;
}

bool check_rule_applies(const check_rule *rule, const arpool_plugin *pool) {
    return (pool->promises & rule->promise) == rule->promise && check_rule_concerns(rule, pool);
}
