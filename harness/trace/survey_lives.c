#include "harness/trace/histogram.h"
#include "harness/trace/survey.h"

enum { HEAVIEST_POOLS = 5 };

#define SEVERAL_THREADS UINT32_MAX

typedef struct {
    json_int_t number, thread, depth; /* each from 1 */
    json_int_t opened, drained;       /* the count of events by then */
    json_int_t deaths, dying_bytes;   /* in its drain, but not in a drain within that */
} pool_record;

typedef struct {
    ARRAY(pool_record) pools;
    ARRAY(size_t) drains; /* the level of each */
} thread_pools;

struct life_survey {
    ARRAY(thread_pools) threads;
    ARRAY(uint32_t) makers; /* by object, its thread while it has only one */
    json_int_t pools, retains, releases, pool_releases, last_references;
    json_int_t deaths, deaths_in_drains, deaths_by_deallocs, cross_thread;
    json_int_t live_bytes, peak_bytes;
    histogram sizes, lifetimes;
    pool_record heaviest[HEAVIEST_POOLS];
};

life_survey *life_survey_new(void) {
    return g_new0(life_survey, 1);
}

static void count_birth(life_survey *self, const trace_state *state, uint32_t size) {
    if (self->makers.count == state->object)
        ARRAY_ADD(self->makers, 0);
    self->makers.items[state->object] = state->thread;
    histogram_add(&self->sizes, size);
    self->live_bytes += size;
    self->peak_bytes = MAX(self->peak_bytes, self->live_bytes);
}

static void count_death(life_survey *self, thread_pools *thread, const trace_state *state) {
    const traced_object *object = &state->objects.items[state->object];
    const traced_thread *traced = state_thread(state);
    self->deaths++;
    self->live_bytes -= object->size;
    histogram_add(&self->lifetimes, state->births - object->birth - 1);
    self->deaths_by_deallocs +=
        traced->frames.count > 1 && !traced->frames.items[traced->frames.count - 2].is_drain;
    if (thread->drains.count) {
        pool_record *pool = &thread->pools.items[ARRAY_LAST(thread->drains)];
        pool->deaths++;
        pool->dying_bytes += object->size;
        self->deaths_in_drains++;
    }
}

static void count_use(life_survey *self, thread_pools *thread, const trace_state *state,
                      event_kind kind) {
    uint32_t *maker = &self->makers.items[state->object];
    if (*maker != state->thread && *maker != SEVERAL_THREADS) {
        *maker = SEVERAL_THREADS;
        self->cross_thread++;
    }
    self->retains += kind == EVENT_RETAIN;
    self->releases += kind == EVENT_RELEASE;
    self->pool_releases += kind == EVENT_POOL_RELEASE;
    self->last_references += kind == EVENT_POOL_RELEASE && state->died;
    if (state->died)
        count_death(self, thread, state);
}

static void end_drain(life_survey *self, thread_pools *thread, const trace_state *state) {
    thread->pools.count = ARRAY_TAKE(thread->drains);
    pool_record pool = thread->pools.items[thread->pools.count];
    pool.drained = (json_int_t)state->events;
    for (pool_record *each = self->heaviest; each != self->heaviest + HEAVIEST_POOLS; each++)
        if (pool.dying_bytes > each->dying_bytes) {
            pool_record lighter = *each;
            *each = pool;
            pool = lighter;
        }
}

void life_survey_add(life_survey *self, const trace_state *state, trace_event event) {
    if (self->threads.count < state->threads.count)
        ARRAY_ADD(self->threads, (thread_pools){0});
    if (event.kind >= EVENT_THREAD)
        return;
    thread_pools *thread = &self->threads.items[state->thread];
    if (event.kind == EVENT_BIRTH)
        count_birth(self, state, event.value);
    else if (event.kind <= EVENT_POOL_RELEASE)
        count_use(self, thread, state, event.kind);
    else if (event.kind == EVENT_PUSH)
        ARRAY_ADD(thread->pools, (pool_record){++self->pools, state->thread + 1,
                                               thread->pools.count + 1, .opened = state->events});
    else if (event.kind == EVENT_DRAIN)
        ARRAY_ADD(thread->drains, thread->pools.count - event.value);
    else if (event.kind == EVENT_END && state->ended.is_drain)
        end_drain(self, thread, state);
}

static json_t *heaviest_to_json(const life_survey *self, double events) {
    json_t *pools = json_array();
    for (const pool_record *each = self->heaviest;
         each != self->heaviest + HEAVIEST_POOLS && each->dying_bytes; each++)
        json_array_append_new(pools,
                              json_pack("{sI sI sI sf sf sI sI}", "pool", each->number, "thread",
                                        each->thread, "depth", each->depth, "opened",
                                        each->opened / events, "drained", each->drained / events,
                                        "deaths", each->deaths, "dying_bytes", each->dying_bytes));
    return pools;
}

void life_survey_finish(life_survey *self, const trace_state *state, json_t *description) {
    // clang-format off
    json_object_update_new(description, json_pack("{sb so?}",
        "has_deaths", state->births > 0,
        "last_reference_share", json_real((double)self->last_references / self->pool_releases)));
    if (state->births)
        json_object_update_new(description, json_pack("{sI sI sI sI sI sI sI sI so so so}",
            "objects", (json_int_t)state->births,
            "cross_thread_objects", self->cross_thread,
            "retains", self->retains,
            "releases", self->releases,
            "deaths", self->deaths,
            "deaths_in_drains", self->deaths_in_drains,
            "deaths_by_deallocs", self->deaths_by_deallocs,
            "peak_live_bytes", self->peak_bytes,
            "object_sizes", histogram_to_json(&self->sizes),
            "lifetimes", histogram_to_json(&self->lifetimes),
            "heaviest_pools", heaviest_to_json(self, state->events)));
    // clang-format on
    for (size_t i = 0; i < self->threads.count; i++) {
        free(self->threads.items[i].pools.items);
        free(self->threads.items[i].drains.items);
    }
    free(self->threads.items);
    free(self->makers.items);
    g_free(self);
}
