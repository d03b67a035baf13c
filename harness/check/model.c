#include "harness/check/model.h"

#include "harness/check/tracked.h"

#include <arpool/detail/front.h>
#include <stdatomic.h>

#define NOTHING_DUE G_MAXUINT

typedef struct {
    void *token;
    unsigned entries; /* beneath it */
} mark;

/* A backlog may hold twice the most entries that were ever pending, and this many more. */
enum { BACKLOG_ALLOWANCE = 65536 };

struct model {
    const trial_options *options;
    const arpool_plugin *pool;
    bool checks_order, may_use_no_pool;
    GPtrArray *entries;
    GArray *marks;
    unsigned due_from; /* the first entry of the innermost pop that is running */
    void *last_popped;
    tracked *newest; /* of the new objects that are pending and alive, while order holds */
    GPtrArray *made;
    tracked *long_lived[SCRIPT_LONG_LIVED];

    /* For a pool that releases later. */
    atomic_uint overdue; /* new objects that are due and alive */
    unsigned most_entries;
    unsigned allowance; /* the releases that the current call may still make */
    model *debtor;      /* whose object's dealloc is running, if any */
};

static _Thread_local model *this_thread;

/* Before each call that is not inside a dealloc. */
static void renew_allowance(model *self) {
    if (!self->debtor)
        self->allowance = self->options->checks_pause ? self->pool->max_releases : G_MAXUINT;
}

static bool push(model *self) {
    if (self->pool->max_depth && self->marks->len >= self->pool->max_depth)
        return false;
    renew_allowance(self);
    void *token = self->pool->push();
    mark opened = {token, self->entries->len};
    g_array_append_val(self->marks, opened);
    return true;
}

static void forget_entries_from(model *self, unsigned first, const char *when) {
    unsigned missed = 0;
    for (unsigned i = first; i < self->entries->len; i++)
        missed += !tracked_mark_due(self->entries->pdata[i]);
    if (missed)
        trial_fail(FAULT_MISSED, "%u of %u entries had not been released %s", missed,
                   self->entries->len - first, when);
    self->entries->len = first;
}

static void make_due_from(model *self, unsigned first) {
    self->most_entries = MAX(self->most_entries, self->entries->len);
    for (unsigned i = first; i < self->entries->len; i++) {
        tracked *object = self->entries->pdata[i];
        if (!object->on_death) {
            tracked_mark_due(object);
        } else if (!object->is_due) {
            object->is_due = true;
            ((model *)object->owner)->overdue++;
        }
    }
    self->entries->len = MIN(first, self->entries->len);
    while (self->newest && self->newest->is_due)
        self->newest = self->newest->older;
}

static void pop_later(model *self, unsigned kept) {
    mark ending = g_array_index(self->marks, mark, kept);
    make_due_from(self, ending.entries);
    g_array_set_size(self->marks, kept);
    renew_allowance(self);
    self->pool->pop(ending.token);
    self->last_popped = ending.token;
    if (self->overdue > 2 * self->most_entries + BACKLOG_ALLOWANCE)
        trial_fail(FAULT_BACKLOG, "%u entries were overdue, though at most %u were ever pending",
                   self->overdue, self->most_entries);
}

static void pop(model *self, unsigned pools) {
    if (!self->marks->len)
        return;
    unsigned kept = self->marks->len - MIN(pools, self->marks->len), outer = self->due_from;
    if (self->pool->catch_up) {
        pop_later(self, kept);
        return;
    }
    mark ending = g_array_index(self->marks, mark, kept);
    self->due_from = ending.entries;
    self->pool->pop(ending.token);
    self->due_from = outer;
    self->last_popped = ending.token;
    forget_entries_from(self, ending.entries, "when the pop returned");
    g_array_set_size(self->marks, kept);
}

static void release_deferred(void *object) {
    arpool_release(object);
}

static void on_death(tracked *dying);

/* Known to the model as its newest entry, and not yet to the pool. */
static tracked *make_new(model *self, script_step made_by) {
    tracked *object = tracked_new(self->pool, self->made->len, on_death);
    object->owner = self->debtor ?: self;
    object->made_by = made_by;
    object->position = self->entries->len;
    object->older = self->newest;
    self->newest = object;
    g_ptr_array_add(self->made, object);
    g_ptr_array_add(self->entries, object);
    return object;
}

static void add_new(model *self, script_step made_by) {
    tracked *object = make_new(self, made_by);
    renew_allowance(self);
    if (made_by.action == DO_BATCH && self->pool->autorelease_all)
        self->pool->autorelease_all(&(void *){object}, 1);
    else if (made_by.action == DO_DEFER && self->pool->defer)
        self->pool->defer(object, release_deferred);
    else if (made_by.action == DO_OFFER && self->pool->offer)
        self->pool->offer(object);
    else
        self->pool->autorelease(object);
}

static void run_dealloc(model *self, script_step made_by) {
    if (made_by.dealloc == DEALLOC_CHAINS) {
        if (made_by.extent--)
            add_new(self, made_by);
        return;
    }
    bool pushed = made_by.dealloc != DEALLOC_AUTORELEASES && push(self);
    for (unsigned i = 0; i < made_by.extent; i++)
        add_new(self, (script_step){.action = made_by.action});
    if (pushed && made_by.dealloc == DEALLOC_USES_POOL)
        pop(self, 1);
}

/* The dealloc works on the calling thread's pools, and what it leaves there is due as well. */
static void on_later_death(tracked *dying) {
    model *owner = dying->owner;
    if (!this_thread && !owner->pool->uses_helper_threads)
        trial_fail(FAULT_EARLY, "it released on a thread of its own without .uses_helper_threads");
    model *self = this_thread ?: model_new(owner->options, true);
    if (!dying->is_due)
        trial_fail(FAULT_EARLY, "an object was released early, while its pool was still open");
    if (!self->allowance--)
        trial_fail(FAULT_LONG_PAUSE, "one call made more than its max_releases of %u",
                   self->pool->max_releases);
    unsigned entries = self->entries->len, pools = self->marks->len;
    model *outer = self->debtor;
    self->debtor = owner;
    if (dying->made_by.dealloc)
        run_dealloc(self, dying->made_by);
    self->debtor = outer;
    make_due_from(self, entries);
    g_array_set_size(self->marks, pools);
    owner->overdue--;
}

static void on_death(tracked *dying) {
    if (((model *)dying->owner)->pool->catch_up) {
        on_later_death(dying);
        return;
    }
    model *self = this_thread;
    if (dying->owner != self)
        trial_fail(FAULT_EARLY, "a pop released another thread's entry, or another stack's");
    if (dying->position < self->due_from)
        trial_fail(FAULT_EARLY, "an object was released early, %s",
                   self->due_from == NOTHING_DUE ? "while its pool was still open"
                                                 : "by the pop of a pool inside its own");
    if (self->checks_order && dying != self->newest)
        trial_fail(FAULT_ORDER, "entry %u was released before the newer entry %u",
                   dying->position + 1, self->newest->position + 1);
    while (self->newest && self->newest->dead)
        self->newest = self->newest->older;
    if (dying->made_by.dealloc)
        run_dealloc(self, dying->made_by);
}

static void add_long_lived(model *self, tracked *object) {
    tracked_retain(object);
    g_ptr_array_add(self->entries, object);
    self->pool->autorelease(object);
}

static void add_batch(model *self, const script_step *step) {
    g_autofree void **objects = g_new(void *, step->count);
    for (unsigned i = 0; i < step->count; i++)
        objects[i] = make_new(self, *step);
    self->pool->autorelease_all(objects, step->count);
    memset(objects, 0, step->count * sizeof *objects); /* the array is the caller's again */
}

static unsigned top_pool_start(const model *self) {
    return self->marks->len ? g_array_index(self->marks, mark, self->marks->len - 1).entries : 0;
}

/* The object must still die where its first entry is, so the order of deaths is unchanged. */
static void add_again(model *self, unsigned from_top) {
    tracked *object = self->newest;
    while (object && --from_top)
        object = object->older;
    if (!object || object->dead || object->position < top_pool_start(self))
        return;
    g_ptr_array_add(self->entries, object);
    self->pool->autorelease(arpool_retain(object));
}

/* A pool may always decline. One that agrees gets the object back as a plain entry. */
static void claim(model *self) {
    tracked *object = self->newest;
    if (!object || !self->pool->claim || !self->pool->claim(object))
        return;
    if (object->made_by.action != DO_OFFER || !self->pool->offer)
        trial_fail(FAULT_CLAIM, "claim took an entry that was not offered");
    if (object->position < top_pool_start(self))
        trial_fail(FAULT_CLAIM, "claim took an entry from outside the newest pool");
    object->made_by.action = DO_AUTORELEASE;
    self->pool->autorelease(object);
}

static void perform_once(model *self, const script_step *step, unsigned turn) {
    if (step->action == DO_PUSH || step->action == DO_NEST)
        push(self);
    if (step->action == DO_PUSH || (!self->marks->len && !self->may_use_no_pool))
        return;
    switch (step->action) {
    case DO_UNWIND:
        pop(self, 1);
        break;
    case DO_REPEAT:
        add_long_lived(self, self->long_lived[turn % step->extent]);
        break;
    case DO_AGAIN:
        add_again(self, step->extent);
        break;
    case DO_BATCH:
        if (!self->pool->autorelease_all)
            add_new(self, *step);
        else if (turn == 0)
            add_batch(self, step);
        break;
    case DO_CYCLE:
        if (!push(self))
            break;
        for (unsigned i = 0; i < step->extent; i++)
            add_new(self, (script_step){.action = DO_AUTORELEASE});
        pop(self, 1);
        break;
    case DO_CLAIM:
        claim(self);
        break;
    case DO_TOKEN_AT_EVERY_SLOT:
        add_new(self, (script_step){.action = DO_AUTORELEASE});
        if (push(self)) {
            add_new(self, *step);
            pop(self, 1);
        }
        break;
    default:
        add_new(self, *step);
    }
}

static void verify_long_lived(const model *self, bool may_lag) {
    for (unsigned i = 0; i < SCRIPT_LONG_LIVED; i++)
        tracked_verify(self->long_lived[i], may_lag);
}

static void require_caught_up(const model *self, const char *when) {
    if (self->overdue)
        trial_fail(FAULT_MISSED, "%u entries that were due had not been released %s", self->overdue,
                   when);
    verify_long_lived(self, false);
}

void model_catch_up(model *self) {
    if (!self->pool->catch_up)
        return;
    self->allowance = G_MAXUINT;
    self->pool->catch_up();
    require_caught_up(self, "when catch_up returned");
}

static void drain_all(model *self) {
    model_thread_ends(self);
    self->pool->drain_all();
    self->due_from = NOTHING_DUE;
    forget_entries_from(self, 0, "when drain_all returned");
    require_caught_up(self, "when drain_all returned");
    g_array_set_size(self->marks, 0);
}

static void ask(const model *self, script_action question) {
    const arpool_plugin *pool = self->pool;
    unsigned pending = self->entries->len;
    if (question == DO_ASK_BYTES && pool->bytes_held() < pending)
        trial_fail(FAULT_ANSWER, "it holds %u objects, in what it says are %zu bytes", pending,
                   pool->bytes_held());
    if (question == DO_ASK_IS_OPEN && pool->is_open() != (self->marks->len > 0))
        trial_fail(FAULT_ANSWER, "is_open was wrong with %u pools open", self->marks->len);
    if (question == DO_ASK_WALK && arpool_count_pending(pool) != pending)
        trial_fail(FAULT_ANSWER, "the walk showed %zu of %u entries", arpool_count_pending(pool),
                   pending);
    if (question == DO_CONFIGURE && !pool->configure("no-such-setting", 1))
        trial_fail(FAULT_ANSWER, "it was accepted, so a misspelt one would be too");
}

void model_perform(model *self, const script_step *step) {
    if (step->action == DO_POP)
        pop(self, step->count);
    else if (step->action == DO_DRAIN_ALL)
        drain_all(self);
    else if (step->action == DO_CATCH_UP)
        model_catch_up(self);
    else if (step->action > DO_CATCH_UP)
        ask(self, step->action);
    else
        for (unsigned turn = 0; turn < step->count; turn++)
            perform_once(self, step, turn);
    verify_long_lived(self, self->pool->catch_up);
}

model *model_new(const trial_options *options, bool may_use_no_pool) {
    model *self = this_thread = g_new(model, 1);
    *self = (model){.options = options,
                    .allowance = G_MAXUINT,
                    .pool = options->pool,
                    .checks_order = options->checks_order,
                    .may_use_no_pool = may_use_no_pool,
                    .entries = g_ptr_array_new(),
                    .marks = g_array_new(FALSE, FALSE, sizeof(mark)),
                    .due_from = NOTHING_DUE,
                    .made = g_ptr_array_new()};
    for (unsigned i = 0; i < SCRIPT_LONG_LIVED; i++)
        self->long_lived[i] = tracked_new(self->pool, i, NULL);
    return self;
}

void model_resume(model *self) {
    this_thread = self;
}

void *model_last_popped(const model *self) {
    return self->last_popped;
}

void model_thread_ends(model *self) {
    if (self->pool->catch_up)
        make_due_from(self, 0);
    self->due_from = 0;
}

void model_finish(model *self) {
    if (self->due_from != NOTHING_DUE)
        forget_entries_from(self, 0, "when the thread had ended, or the stack was freed");
    require_caught_up(self, "when the thread had ended");
    for (unsigned i = 0; i < self->made->len; i++)
        tracked_verify(self->made->pdata[i], false);
}
