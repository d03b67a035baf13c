/* A plain pool that makes every promise, with the one fault that $FAULT names, if any. */
#include "impls/core/pool.h"

#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

/* Each place reads the environment once. */
#define HAS(name)                                                                                  \
    ({                                                                                             \
        static _Thread_local int known;                                                            \
        (known ?: (known = has(#name) ? 1 : -1)) > 0;                                              \
    })

static bool has(const char *name) {
    const char *fault = getenv("FAULT");
    return fault && strcmp(fault, name) == 0;
}

enum { CAPACITY = 1 << 22 };

typedef struct {
    void **entries;
    struct mark {
        uintptr_t token;
        size_t length;
    } * marks;
    size_t length, depth;
    uintptr_t serial;
    bool just_ended_several;
} stack;

static pthread_key_t key;
static stack *_Atomic main_stack;

static stack *mine(void) {
    static stack shared;
    static _Thread_local stack own;
    stack *self = HAS(shared_by_threads) ? &shared : &own;
    if (!self->entries) {
        self->entries = malloc(CAPACITY * sizeof *self->entries);
        self->marks = malloc(CAPACITY * sizeof *self->marks);
        self->serial = (uintptr_t)gettid() << 32;
        pthread_setspecific(key, self);
        if (gettid() == getpid())
            main_stack = self;
    }
    return self;
}

static void drain_in_one_pass(stack *self, size_t mark) {
    size_t end = self->length;
    for (size_t i = mark; i < end; i++)
        arpool_release(self->entries[HAS(oldest_first) ? i : mark + end - 1 - i]);
    size_t added = HAS(oldest_first) ? self->length - end : 0;
    memmove(self->entries + mark, self->entries + end, added * sizeof *self->entries);
    self->length = mark + added;
}

static void drain(stack *self, size_t mark) {
    while ((HAS(oldest_first) || HAS(drains_a_snapshot)) && self->length > mark)
        drain_in_one_pass(self, mark);
    while (self->length > mark) {
        size_t top = --self->length;
        void *object = self->entries[top];
        if (!HAS(skips_oldest) || top != mark)
            arpool_release(object);
        if (HAS(releases_twice))
            arpool_release(object);
        if (HAS(keeps_top_in_a_register))
            self->length = top;
    }
}

static void *push(void) {
    stack *self = mine();
    if (HAS(releases_at_push))
        drain(self, 0);
    if (HAS(fixed_depth) && self->depth == 64) {
        fputs("too deep\n", stderr);
        abort();
    }
    uintptr_t token = HAS(reuses_tokens) ? self->serial + self->depth : ++self->serial;
    self->marks[self->depth++] = (struct mark){token, self->length};
    return (void *)token;
}

static void autorelease(void *object) {
    stack *self = mine();
    bool repeats = self->length && self->entries[self->length - 1] == object;
    if (HAS(slow))
        usleep(1);
    if (HAS(moves_repeats_up) && self->length > 1 && self->entries[self->length - 2] == object &&
        self->depth && self->marks[self->depth - 1].length <= self->length - 2) {
        self->entries[self->length - 2] = self->entries[self->length - 1];
        self->entries[self->length - 1] = object;
    }
    if (HAS(releases_at_once) || (HAS(early_when_large) && self->length == 1 << 20))
        arpool_release(object);
    else if (!(HAS(merges_repeats) && repeats) && !(HAS(fixed_size) && self->length == 4096))
        self->entries[self->length++] = object;
}

static void pop(void *token) {
    stack *self = mine();
    if (HAS(crashes) && self->length)
        __builtin_trap();
    if (HAS(hangs) && self->length)
        pause();
    if (HAS(exits))
        exit(0);

    size_t depth = self->depth;
    while (depth > 0 && self->marks[depth - 1].token != (uintptr_t)token)
        depth--;
    if (depth == 0 && HAS(ignores_bad_tokens))
        return;
    if (depth == 0)
        arpool_fatal("bad token");
    if (HAS(pops_only_the_top))
        depth = self->depth;

    bool rare = HAS(rare_sequence) && self->just_ended_several && self->depth == depth + 1;
    self->just_ended_several = self->depth == depth + 1;
    drain(self, HAS(pops_everything) ? 0 : self->marks[depth - 1].length + rare);
    self->depth = depth - 1;
}

static void defer(void *pointer, void (*cleanup)(void *)) {
    if (!HAS(drops_deferred))
        arpool_defer_boxed(pointer, cleanup, &arpool_plugin_entry, ARPOOL_HERE);
}

static bool claim(void *object) {
    stack *self = mine();
    bool newest = HAS(claims_anything) && self->length && self->entries[self->length - 1] == object;
    self->length -= newest;
    return newest;
}

static void end_thread(void *self) {
    if (!HAS(leaks_at_thread_exit))
        drain(self, 0);
}

static void autorelease_all(void *const *objects, size_t count) {
    for (size_t i = HAS(batch_skips_first); i < count; i++)
        autorelease(objects[i]);
}

static void thread_end(void) {
    if (HAS(thread_end_forgets_others) && main_stack && gettid() != getpid())
        main_stack->length =
            main_stack->depth ? main_stack->marks[main_stack->depth - 1].length : 0;
}

static const char *configure(const char *setting, long value) {
    (void)setting, (void)value;
    return HAS(takes_any_setting) ? NULL : "there is no such setting";
}

static size_t bytes_held(void) {
    return HAS(hides_its_bytes) ? 0 : mine()->length * sizeof(void *);
}

static void drain_all(void) {
    drain(mine(), HAS(drain_all_leaves_one));
    mine()->depth = 0;
}

static bool is_open(void) {
    return mine()->depth || HAS(always_open);
}

static void walk(arpool_walker *walker) {
    for (size_t i = mine()->length; i-- > (size_t)HAS(walk_skips_one);)
        walker->visit(walker,
                      &(pool_entry){ENTRY_OBJECT, .value = mine()->entries[i], .releases = 1});
}

static void switch_stack(void *save, const void *load) {
    stack *self = mine();
    size_t depth = self->depth;
    *(stack *)save = *self;
    *self = *(const stack *)load;
    if (HAS(switch_keeps_depth))
        self->depth = depth;
}

static void process_start(void) {
    pthread_key_create(&key, end_thread);
}

const arpool_plugin arpool_plugin_entry = {
    .abi = ARPOOL_PLUGIN_ABI,
    .name = "faulty",
    .promises = ARPOOL_PROMISE_NEWEST_FIRST | ARPOOL_PROMISE_THREAD_EXIT |
                ARPOOL_PROMISE_BAD_TOKENS | ARPOOL_PROMISE_STALE_TOKENS,
    .push = push,
    .autorelease = autorelease,
    .pop = pop,
    .process_start = process_start,
    .defer = defer,
    .offer = autorelease,
    .claim = claim,
    .autorelease_all = autorelease_all,
    .thread_end = thread_end,
    .configure = configure,
    .bytes_held = bytes_held,
    .drain_all = drain_all,
    .is_open = is_open,
    .walk = walk,
    .switch_stack = switch_stack,
    .stack_size = sizeof(stack),
};
