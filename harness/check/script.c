#include "harness/check/script.h"

unsigned script_length(const script *self) {
    unsigned length = 0;
    while (self->steps[length].action != DO_END)
        length++;
    return length;
}

static unsigned depth_after(const script_step *step, unsigned depth) {
    if (step->action == DO_PUSH || step->action == DO_NEST)
        return depth + step->count;
    if (step->action == DO_DRAIN_ALL)
        return 0;
    if (step->action == DO_POP || step->action == DO_UNWIND)
        return depth - MIN(depth, step->count);
    return depth;
}

script script_closed(const script *self) {
    script closed = *self;
    unsigned depth = 0, length = script_length(self);
    for (unsigned i = 0; i < length; i++)
        depth = depth_after(&self->steps[i], depth);
    if (depth && (self->threads == ON_THREADS_IN_TURN || self->threads == ON_THREADS_AT_ONCE))
        closed.steps[length] = (script_step){DO_POP, .count = depth};
    return closed;
}

/* Mostly a few, and now and then enough to cross into new storage. */
static unsigned random_count(GRand *random) {
    return g_rand_int_range(random, 1, g_rand_int_range(random, 0, 8) ? 5 : 1200);
}

static script_step random_step(GRand *random, unsigned extra) {
    static const script_action common[] = {DO_PUSH,   DO_PUSH,        DO_POP,        DO_POP,
                                           DO_REPEAT, DO_AUTORELEASE, DO_AUTORELEASE};
    script_step step = {g_rand_int_range(random, DO_AGAIN, DO_NEST), .count = 1};
    if (!(extra & 1U << step.action) || g_rand_boolean(random))
        step.action = common[g_rand_int_range(random, 0, G_N_ELEMENTS(common))];

    if (step.action == DO_PUSH || step.action == DO_POP) {
        step.count += g_rand_int_range(random, 0, 4) == 0;
    } else if (step.action == DO_REPEAT || step.action == DO_AGAIN) {
        step.count = random_count(random);
        step.extent = g_rand_int_range(random, 1, SCRIPT_LONG_LIVED + 1);
    } else if (step.action != DO_CLAIM && g_rand_boolean(random)) {
        step.count = random_count(random);
    } else if (step.action != DO_CLAIM) {
        step.dealloc = g_rand_int_range(random, DEALLOC_AUTORELEASES, DEALLOC_CHAINS + 1);
        step.extent = random_count(random);
    }
    return step;
}

script script_random(GRand *random, script_threads threads, unsigned extra) {
    script made = {threads, {{DO_PUSH, .count = 4}}};
    for (unsigned i = 1; i < SCRIPT_MAX_STEPS - 2; i++)
        made.steps[i] = random_step(random, extra);
    made.steps[SCRIPT_MAX_STEPS - 2] = (script_step){DO_POP, .count = SCRIPT_ALL_POOLS};
    return made;
}

static bool makes_entries(const script_step *step) {
    return step->action != DO_POP && step->action != DO_UNWIND;
}

static double entries_made(const script *self) {
    double entries = 0;
    for (const script_step *step = self->steps; step->action != DO_END; step++)
        if (makes_entries(step))
            entries += (double)step->count *
                       (step->dealloc || step->action == DO_CYCLE ? 1 + step->extent : 1) *
                       (step->action == DO_TOKEN_AT_EVERY_SLOT ? 3 : 1);
    return entries;
}

bool script_fit(script *self, double max) {
    enum { FEW = 8 };
    bool fitted = false;
    for (bool smaller = true; smaller && entries_made(self) > max; fitted |= smaller) {
        smaller = false;
        for (script_step *step = self->steps; step->action != DO_END; step++) {
            unsigned *larger = step->extent > step->count ? &step->extent : &step->count;
            if (makes_entries(step) && *larger > FEW) {
                *larger -= *larger / 4;
                smaller = true;
            }
        }
    }
    return fitted;
}

static void describe_dealloc(GString *text, const script_step *step) {
    static const char *const words[][2] = {
        [DEALLOC_AUTORELEASES] = {"autoreleases", " more"},
        [DEALLOC_USES_POOL] = {"pushes, autoreleases", " and pops"},
        [DEALLOC_LEAVES_POOL] = {"pushes, autoreleases", " and leaves that pool open"},
        [DEALLOC_CHAINS] = {"starts a chain of", ", each autoreleased by the last one's dealloc"},
    };
    if (step->dealloc)
        g_string_append_printf(text, " whose dealloc %s %u%s", words[step->dealloc][0],
                               step->extent, words[step->dealloc][1]);
}

static void describe_step(GString *text, const script_step *step, unsigned depth) {
    static const char *const words[] = {
        [DO_PUSH] = "push",
        [DO_AUTORELEASE] = "autorelease a new object",
        [DO_OTHER_THREAD] = "start another thread, which uses a pool and ends",
        [DO_DRAIN_ALL] = "call drain_all",
        [DO_CATCH_UP] = "call catch_up",
        [DO_KEEP_SURVIVORS] = "allocate an object, in pools of 50; one in 7 outlives its pool",
        [DO_CHURN] = "allocate and autorelease an object, in pools of 100",
        [DO_WEIGH_ENTRIES] = "autorelease an object that the pool has allocated",
        [DO_ASK_BYTES] = "call bytes_held",
        [DO_ASK_IS_OPEN] = "call is_open",
        [DO_ASK_WALK] = "call walk",
        [DO_CONFIGURE] = "configure a setting that does not exist",
        [DO_DEFER] = "defer the release of a new object",
        [DO_OFFER] = "offer a new object",
        [DO_CLAIM] = "claim the newest object that is pending",
        [DO_NEST] = "push, and autorelease a new object",
        [DO_UNWIND] = "pop",
        [DO_TOKEN_AT_EVERY_SLOT] = "autorelease a new object, then push and pop around another",
        [DO_POP_AGAIN] = "pop the token that was last popped",
        [DO_POP_FOREIGN] = "pop a token that another thread holds open",
        [DO_POP_INVENTED] = "pop the address of a local variable",
    };
    unsigned ended = depth - MIN(depth, depth_after(step, depth));
    unsigned times = step->action == DO_POP || step->action == DO_BATCH ? 1
                     : step->action == DO_UNWIND                        ? ended
                                                                        : step->count;
    if (times > 1)
        g_string_append_printf(text, "%u times: ", times);

    if (step->action == DO_POP && ended > 1)
        g_string_append_printf(text, "pop the outermost of the %u newest pools", ended);
    else if (step->action == DO_POP)
        g_string_append(text, "pop");
    else if (step->action == DO_BATCH)
        g_string_append_printf(text, "call autorelease_all with new objects, %u in all",
                               step->count);
    else if (step->action == DO_CYCLE)
        g_string_append_printf(text, "push, autorelease %u new objects and pop", step->extent);
    else if (step->action == DO_AGAIN)
        g_string_append_printf(text, "retain and autorelease again new object %u from the top",
                               step->extent);
    else if (step->action == DO_REPEAT && MIN(step->extent, step->count) > 1)
        g_string_append_printf(text, "retain and autorelease one of %u objects, in turn",
                               step->extent);
    else if (step->action == DO_REPEAT)
        g_string_append(text, "retain and autorelease a long-lived object");
    else
        g_string_append(text, words[step->action]);
    describe_dealloc(text, step);
    g_string_append_c(text, '\n');
}

char *script_describe(const script *self) {
    static const char *const openings[] = {
        [ON_MAIN_THREAD] = "",
        [ON_NEW_THREAD] = "on a new thread:\n",
        [ON_THREADS_IN_TURN] = "on each of two threads, which take turns at every step:\n",
        [ON_THREADS_AT_ONCE] = "on several threads at once:\n",
        [ON_ENDING_THREAD] = "on a new thread:\n",
        [ON_STACKS_IN_TURN] =
            "on each of two stacks, which take turns on a new thread at every step:\n",
    };
    GString *text = g_string_new(openings[self->threads]);
    script closed = script_closed(self);
    unsigned depth = 0;
    for (const script_step *step = closed.steps; step->action != DO_END; step++) {
        describe_step(text, step, depth);
        depth = depth_after(step, depth);
    }
    if (self->threads == ON_ENDING_THREAD)
        g_string_append(text, "end the thread\n");
    if (self->threads == ON_STACKS_IN_TURN)
        g_string_append(text, "free the stack\n");
    return g_string_free(text, FALSE);
}
