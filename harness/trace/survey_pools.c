#include "harness/trace/histogram.h"
#include "harness/trace/survey.h"

enum { LOOK_BACK = 4 };

typedef struct {
    uint64_t size;
    uint64_t slots[LOOK_BACK]; /* the objects that `dedup` would have on top, newest first */
    unsigned slot_count;
} open_pool;

typedef ARRAY(uint64_t) moments; /* by object, the count of autoreleases at its latest */

typedef struct {
    ARRAY(open_pool) pools;
    moments last_unseen;
} thread_pools;

struct pool_survey {
    ARRAY(thread_pools) threads;
    moments last_seen;
    json_int_t pools, max_depth, repeats, during_drains, coalesced_by_one, coalesced_by_four;
    histogram sizes, depths, distances;
};

pool_survey *pool_survey_new(void) {
    return g_new0(pool_survey, 1);
}

/* Moves or adds the object to the top. Returns how far down it was: 1 for the top, 0 if absent. */
static unsigned look_back(open_pool *pool, uint64_t object) {
    unsigned slot = 0;
    while (slot < pool->slot_count && pool->slots[slot] != object)
        slot++;
    unsigned found = slot < pool->slot_count ? slot + 1 : 0;
    if (!found && pool->slot_count < LOOK_BACK)
        pool->slot_count++;
    for (slot = MIN(slot, LOOK_BACK - 1); slot > 0; slot--)
        pool->slots[slot] = pool->slots[slot - 1];
    pool->slots[0] = object;
    return found;
}

static void count_autorelease(pool_survey *self, thread_pools *thread, const trace_state *state,
                              trace_event event) {
    const traced_object *seen =
        event.kind == EVENT_AUTORELEASE ? &state->objects.items[state->object] : NULL;
    moments *latest = seen ? &self->last_seen : &thread->last_unseen;
    while (latest->count <= state->object)
        ARRAY_ADD(*latest, 0);
    if (seen ? seen->pooled > 1 : event.value > 0) {
        self->repeats++;
        histogram_add(&self->distances, state->autoreleases - latest->items[state->object]);
    }
    latest->items[state->object] = state->autoreleases;
    self->during_drains += state_is_in_drain(state);

    open_pool *pool = &ARRAY_LAST(thread->pools);
    pool->size++;
    unsigned found = look_back(pool, seen ? ~seen->birth : state->object);
    self->coalesced_by_one += found == 1;
    self->coalesced_by_four += found > 0;
}

static void count_push(pool_survey *self, thread_pools *thread) {
    ARRAY_ADD(thread->pools, (open_pool){0});
    self->pools++;
    self->max_depth = MAX(self->max_depth, (json_int_t)thread->pools.count);
    histogram_add(&self->depths, thread->pools.count);
}

static void count_pop(pool_survey *self, thread_pools *thread, size_t level) {
    while (thread->pools.count > level)
        histogram_add(&self->sizes, ARRAY_TAKE(thread->pools).size);
}

void pool_survey_add(pool_survey *self, const trace_state *state, trace_event event) {
    if (self->threads.count < state->threads.count)
        ARRAY_ADD(self->threads, (thread_pools){0});
    if (event.kind >= EVENT_THREAD)
        return;
    thread_pools *thread = &self->threads.items[state->thread];
    if (event.kind == EVENT_AUTORELEASE || event.kind == EVENT_AUTORELEASE_UNSEEN)
        count_autorelease(self, thread, state, event);
    else if (event.kind == EVENT_PUSH)
        count_push(self, thread);
    else if (event.kind == EVENT_DRAIN)
        ARRAY_LAST(thread->pools).slot_count = 0; /* they are being released */
    else if (event.kind == EVENT_END && state->ended.is_drain)
        count_pop(self, thread, state->ended.level);
}

void pool_survey_finish(pool_survey *self, const trace_state *state, json_t *description) {
    for (size_t i = 0; i < self->threads.count; i++) {
        count_pop(self, &self->threads.items[i], 0);
        free(self->threads.items[i].pools.items);
        free(self->threads.items[i].last_unseen.items);
    }
    double total = MAX(state->autoreleases, 1);
    // clang-format off
    json_object_update_new(description, json_pack("{sI sI sI sI sI s{sf sf} so so so}",
        "pools", self->pools,
        "max_depth", self->max_depth,
        "autoreleases", (json_int_t)state->autoreleases,
        "repeats", self->repeats,
        "during_drains", self->during_drains,
        "coalesced", "1", self->coalesced_by_one / total, "4", self->coalesced_by_four / total,
        "pool_sizes", histogram_to_json(&self->sizes),
        "depths", histogram_to_json(&self->depths),
        "repeat_distances", histogram_to_json(&self->distances)));
    // clang-format on
    free(self->threads.items);
    free(self->last_seen.items);
    g_free(self);
}
