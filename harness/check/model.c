#include "harness/check/model.h"

#include "harness/check/tracked.h"

#define NOTHING_DUE G_MAXUINT

typedef struct {
    void *token;
    unsigned entries; /* beneath it */
} mark;

struct model {
    const arpool_plugin *pool;
    bool checks_order, may_use_no_pool;
    GPtrArray *entries;
    GArray *marks;
    unsigned due_from; /* the first entry of the innermost pop that is running */
    void *last_popped;
    probe *newest; /* of the new objects that are pending and alive, while order holds */
    GPtrArray *made;
    probe *long_lived[SCRIPT_LONG_LIVED];
};

static _Thread_local model *this_thread;

static bool push(model *self) {
    if (self->pool->max_depth && self->marks->len >= self->pool->max_depth)
        return false;
    mark opened = {self->pool->push(), self->entries->len};
    g_array_append_val(self->marks, opened);
    return true;
}

static void forget_entries_from(model *self, unsigned first, const char *when) {
    unsigned missed = 0;
    for (unsigned i = first; i < self->entries->len; i++)
        missed += !probe_settle(self->entries->pdata[i]);
    if (missed)
        trial_fail(FAULT_MISSED, "%u of %u entries had not been released %s", missed,
                   self->entries->len - first, when);
    self->entries->len = first;
}

static void pop(model *self, unsigned pools) {
    if (!self->marks->len)
        return;
    unsigned kept = self->marks->len - MIN(pools, self->marks->len), outer = self->due_from;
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

static void on_death(probe *dying);

static void add_new(model *self, script_step recipe) {
    probe *object = probe_new(self->made->len, on_death);
    object->owner = self;
    object->recipe = recipe;
    object->position = self->entries->len;
    object->older = self->newest;
    self->newest = object;
    g_ptr_array_add(self->made, object);
    g_ptr_array_add(self->entries, object);
    if (recipe.action == DO_DEFER)
        self->pool->defer(object, release_deferred);
    else if (recipe.action == DO_OFFER)
        self->pool->offer(object);
    else
        self->pool->autorelease(object);
}

static void run_dealloc(model *self, script_step recipe) {
    if (recipe.dealloc == DEALLOC_CHAINS) {
        if (recipe.extent--)
            add_new(self, recipe);
        return;
    }
    bool pushed = recipe.dealloc != DEALLOC_AUTORELEASES && push(self);
    for (unsigned i = 0; i < recipe.extent; i++)
        add_new(self, (script_step){.action = recipe.action});
    if (pushed && recipe.dealloc == DEALLOC_USES_POOL)
        pop(self, 1);
}

static void on_death(probe *dying) {
    model *self = this_thread;
    if (dying->owner != self)
        trial_fail(FAULT_EARLY, "one thread released another thread's entry");
    if (dying->position < self->due_from)
        trial_fail(FAULT_EARLY, "an object was released early, %s",
                   self->due_from == NOTHING_DUE ? "while its pool was still open"
                                                 : "by the pop of a pool inside its own");
    if (self->checks_order && dying != self->newest)
        trial_fail(FAULT_ORDER, "entry %u was released before the newer entry %u",
                   dying->position + 1, self->newest->position + 1);
    while (self->newest && self->newest->dead)
        self->newest = self->newest->older;
    if (dying->recipe.dealloc)
        run_dealloc(self, dying->recipe);
}

static void add_long_lived(model *self, probe *object) {
    probe_retain(object);
    g_ptr_array_add(self->entries, object);
    self->pool->autorelease(object);
}

/* A pool may always decline. One that agrees gets the object back as a plain entry. */
static void claim(model *self) {
    probe *object = self->newest;
    if (!object || !self->pool->claim(object))
        return;
    if (object->recipe.action != DO_OFFER)
        trial_fail(FAULT_CLAIM, "claim took an entry that was not offered");
    if (self->marks->len &&
        object->position < g_array_index(self->marks, mark, self->marks->len - 1).entries)
        trial_fail(FAULT_CLAIM, "claim took an entry from outside the newest pool");
    object->recipe.action = DO_AUTORELEASE;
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
    case DO_CLAIM:
        claim(self);
        break;
    case DO_CREEP:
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

static void verify_long_lived(const model *self) {
    for (unsigned i = 0; i < SCRIPT_LONG_LIVED; i++)
        probe_verify(self->long_lived[i]);
}

void model_perform(model *self, const script_step *step) {
    if (step->action == DO_POP)
        pop(self, step->count);
    else
        for (unsigned turn = 0; turn < step->count; turn++)
            perform_once(self, step, turn);
    verify_long_lived(self);
}

model *model_new(const trial_terms *terms, bool may_use_no_pool) {
    model *self = this_thread = g_new(model, 1);
    *self = (model){.pool = terms->pool,
                    .checks_order = terms->checks_order,
                    .may_use_no_pool = may_use_no_pool,
                    .entries = g_ptr_array_new(),
                    .marks = g_array_new(FALSE, FALSE, sizeof(mark)),
                    .due_from = NOTHING_DUE,
                    .made = g_ptr_array_new()};
    for (unsigned i = 0; i < SCRIPT_LONG_LIVED; i++)
        self->long_lived[i] = probe_new(i, NULL);
    return self;
}

void *model_last_popped(const model *self) {
    return self->last_popped;
}

void model_thread_ends(model *self) {
    self->due_from = 0;
}

void model_finish(model *self) {
    if (self->due_from != NOTHING_DUE)
        forget_entries_from(self, 0, "when the thread had ended");
    verify_long_lived(self);
    for (unsigned i = 0; i < self->made->len; i++)
        probe_verify(self->made->pdata[i]);
}
