#include "harness/check/tracked.h"

#include "harness/check/trial.h"

#define SPARE_REFERENCES (INT64_C(1) << 40)

static void tracked_dealloc(void *object) {
    tracked *self = object;
    if (!self->on_death)
        trial_fail(FAULT_EXTRA, "an object that others still hold was destroyed");
    self->dead = true;
    self->base.refs = ARPOOL_REFS_LAST_PLAIN; /* a dying object would ignore a further release */
    arpool_retain_by(self, SPARE_REFERENCES - 1);
    self->on_death(self);
}

static const arpool_class tracked_class = {
    .name = "tracked", .size = sizeof(tracked), .dealloc = tracked_dealloc};

tracked *tracked_new(const arpool_plugin *pool, unsigned serial, void (*on_death)(tracked *self)) {
    static const arpool_counting kinds[] = {ARPOOL_PLAIN, ARPOOL_ATOMIC, ARPOOL_BIASED};
    arpool_counting counting =
        pool->uses_helper_threads ? ARPOOL_ATOMIC : kinds[serial % G_N_ELEMENTS(kinds)];
    tracked *self = arpool_new_in_pool(pool, &tracked_class, sizeof *self, counting);
    self->on_death = on_death;
    if (on_death)
        arpool_weak_store(&self->keeps_memory, self);
    else
        arpool_retain_by(self, SPARE_REFERENCES - 1);
    return self;
}

void tracked_retain(tracked *self) {
    arpool_retain(self);
    self->pending++;
}

bool tracked_mark_due(tracked *self) {
    if (self->on_death)
        return self->dead;
    self->pending--;
    return true;
}

void tracked_verify(const tracked *self, bool may_lag) {
    /* Under a debug mode the library marks a dead object, and reports any release of it itself. */
    if (self->on_death && (!self->dead || arpool_watches_deaths))
        return;
    long long surplus = (long long)arpool_retain_count(self) - SPARE_REFERENCES - self->pending;
    if (surplus > 0 && !may_lag)
        trial_fail(FAULT_MISSED, "an object was not released once for each entry: %lld too few",
                   surplus);
    if (surplus < 0 && -surplus <= self->pending)
        trial_fail(FAULT_EARLY, "an object was released early, or twice for one entry");
    if (surplus < 0)
        trial_fail(FAULT_EXTRA, "an object was released more than once for an entry: %lld too many",
                   -surplus);
}
