#include "harness/trace/describe.h"

#include <glib.h>

enum { LOOK_BACK = 4, BIN_COUNT = 34 };

/* The bins hold 0, 1, 2, 3-4, 5-8 and so on. */
typedef struct {
    json_int_t counts[BIN_COUNT];
} histogram;

typedef struct {
    uint32_t size;
    uint32_t objects_below;
    uint32_t slots[LOOK_BACK]; /* the objects that `dedup` would have on top, newest first */
    uint32_t slot_count;
} open_pool;

typedef struct {
    open_pool *pools;
    uint32_t depth;
    GArray *drains;      /* the level that each one pops */
    uint32_t objects;    /* distinct objects pending, and so the number of the next new one */
    uint32_t *last_seen; /* for each object, `autoreleases` at its latest */
    uint32_t autoreleases;
    json_int_t pool_count, repeats, during_drains, coalesced_by_one, coalesced_by_four;
    histogram sizes, depths, distances;
} survey;

static void histogram_add(histogram *self, uint32_t value) {
    self->counts[value < 2 ? value : g_bit_storage(value - 1) + 1]++;
}

static json_int_t bin_high(int bin) {
    return ((json_int_t)1 << bin) / 2;
}

static json_t *histogram_to_json(const histogram *self) {
    int first = 0, end = BIN_COUNT;
    while (end > 0 && self->counts[end - 1] == 0)
        end--;
    while (first < end && self->counts[first] == 0)
        first++;
    json_t *bins = json_array();
    for (int bin = first; bin < end; bin++)
        json_array_append_new(bins, json_pack("{sI sI sI}", "low", bin ? bin_high(bin - 1) + 1 : 0,
                                              "high", bin_high(bin), "count", self->counts[bin]));
    return bins;
}

/* Moves or adds the object to the top. Returns how far down it was: 1 for the top, 0 if absent. */
static uint32_t look_back(open_pool *pool, uint32_t object) {
    uint32_t slot = 0;
    while (slot < pool->slot_count && pool->slots[slot] != object)
        slot++;
    uint32_t found = slot < pool->slot_count ? slot + 1 : 0;
    if (!found && pool->slot_count < LOOK_BACK)
        pool->slot_count++;
    for (slot = MIN(slot, LOOK_BACK - 1); slot > 0; slot--)
        pool->slots[slot] = pool->slots[slot - 1];
    pool->slots[0] = object;
    return found;
}

static void count_autorelease(survey *self, uint32_t object) {
    if (object == self->objects) {
        self->objects++;
    } else {
        self->repeats++;
        histogram_add(&self->distances, self->autoreleases - self->last_seen[object]);
    }
    self->last_seen[object] = self->autoreleases++;
    self->during_drains += self->drains->len > 0;

    open_pool *pool = &self->pools[self->depth - 1];
    pool->size++;
    uint32_t found = look_back(pool, object);
    self->coalesced_by_one += found == 1;
    self->coalesced_by_four += found > 0;
}

static void count_push(survey *self) {
    self->pools[self->depth++] = (open_pool){.objects_below = self->objects};
    self->pool_count++;
    histogram_add(&self->depths, self->depth);
}

static void count_pop(survey *self, uint32_t level) {
    self->objects = self->pools[level].objects_below;
    while (self->depth > level)
        histogram_add(&self->sizes, self->pools[--self->depth].size);
}

static void count_step(survey *self, trace_step step) {
    uint32_t number = step.number;
    switch ((step_kind)step.kind) {
    case STEP_AUTORELEASE:
        count_autorelease(self, number);
        break;
    case STEP_PUSH:
        count_push(self);
        break;
    case STEP_POP:
        count_pop(self, number);
        break;
    case STEP_DRAIN:
        g_array_append_val(self->drains, number);
        self->pools[self->depth - 1].slot_count = 0; /* they are being released */
        break;
    case STEP_RETURN:
        count_pop(self, g_array_index(self->drains, uint32_t, self->drains->len - 1));
        g_array_set_size(self->drains, self->drains->len - 1);
        break;
    }
}

json_t *trace_describe(const trace *self, const char *name) {
    g_autofree open_pool *pools = g_new0(open_pool, self->level_count);
    g_autofree uint32_t *last_seen = g_new0(uint32_t, self->object_count);
    g_autoptr(GArray) drains = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    survey found = {.pools = pools, .last_seen = last_seen, .drains = drains};
    for (size_t i = 0; i + 1 < self->step_count; i++)
        count_step(&found, self->steps[i]);

    double total = MAX(self->autoreleases, 1);
    // clang-format off
    return json_pack("{ss sb sI sI sI sI sI sI sI sI s{sf sf} so so so}",
        "name", name,
        "truncated", self->truncated,
        "bytes", (json_int_t)self->bytes,
        "events", (json_int_t)self->events,
        "threads", (json_int_t)self->threads,
        "pools", found.pool_count,
        "max_depth", (json_int_t)self->level_count,
        "autoreleases", (json_int_t)self->autoreleases,
        "repeats", found.repeats,
        "during_drains", found.during_drains,
        "coalesced", "1", found.coalesced_by_one / total, "4", found.coalesced_by_four / total,
        "pool_sizes", histogram_to_json(&found.sizes),
        "depths", histogram_to_json(&found.depths),
        "repeat_distances", histogram_to_json(&found.distances));
    // clang-format on
}
