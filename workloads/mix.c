/* The objects of a real program, without the program. The defaults are those of the traces. */
#include "workloads/support/binding.h"
#include "workloads/support/objects.h"

enum { MIX_SIZE, MIX_LARGEST, MIX_SURVIVE };

/* The pattern is drawn beforehand, and is too long for a branch predictor to learn. */
enum { MIX_PATTERN = 16384, MIX_WORD = 8 };

/* A survivor lives until about this many more have outlived their pools. */
enum { MIX_KEPT = 1000 };

typedef struct {
    uint16_t survives : 1;
    uint16_t words : 15;
} mix_draw;

typedef struct {
    workload_task *task;
    uint64_t made, stamps_of_dead;
    void **survivors; /* a ring, in which a new one takes the place of the oldest */
    size_t capacity, next, survived;
    mix_draw pattern[MIX_PATTERN];
} mix_state;

typedef struct {
    arpool_object base;
    mix_state *mix;
    uint64_t stamp;
} mix_object;

static void mix_dealloc(void *object) {
    const mix_object *self = object;
    self->mix->task->deaths++;
    self->mix->stamps_of_dead += self->stamp;
}

static const arpool_class mix_class = {"mixed", sizeof(mix_object), .dealloc = mix_dealloc};

/* Small objects are the more common, so a size is the least of three draws. */
static unsigned mix_draw_words(size_t largest, uint64_t *random) {
    uint64_t choices = (largest - sizeof(mix_object)) / MIX_WORD + 1, least = choices;
    for (int draw = 0; draw < 3; draw++) {
        uint64_t drawn = workload_random(random) % choices;
        least = drawn < least ? drawn : least;
    }
    return sizeof(mix_object) / MIX_WORD + least;
}

static void mix_set_up(void *state, workload_task *task) {
    mix_state *self = state;
    const long *param = task->param;
    uint64_t random = task->seed, to_survive = MIX_PATTERN * param[MIX_SURVIVE] / 100;
    for (size_t i = 0; i < MIX_PATTERN; i++) {
        bool survives = workload_random(&random) % (MIX_PATTERN - i) < to_survive;
        to_survive -= survives;
        self->pattern[i] = (mix_draw){survives, mix_draw_words(param[MIX_LARGEST], &random)};
    }
    self->task = task;
    self->capacity = MIX_KEPT + param[MIX_SIZE] * param[MIX_SURVIVE] / 100;
    self->survivors = workload_array(self->capacity, sizeof(void *));
}

ARPOOL_INLINE void mix_keep(mix_state *self, void *object) {
    arpool_release(self->survivors[self->next]);
    self->survivors[self->next] = arpool_retain(object);
    self->next = self->next + 1 < self->capacity ? self->next + 1 : 0;
    self->survived++;
}

WORKLOAD_TIMED uint64_t mix_run(void *state, workload_task *task, uint64_t iterations) {
    mix_state *self = state;
    const arpool_counting counting = task->counting;
    uint64_t size = task->param[MIX_SIZE], made = self->made;
    for (uint64_t i = 0; i < iterations; i++) {
        void *pool = bench_push(task);
        for (uint64_t end = made + size; made < end; made++) {
            mix_draw draw = self->pattern[made % MIX_PATTERN];
            mix_object *object =
                bench_new_sized(task, &mix_class, (size_t)draw.words * MIX_WORD, counting);
            object->mix = self;
            object->stamp = made;
            if (draw.survives)
                mix_keep(self, object);
            bench_autorelease(task, object);
        }
        bench_pop(task, pool);
    }
    self->made = made;
    return iterations * size;
}

static void mix_verify(void *state, workload_task *task) {
    const mix_state *self = state;
    size_t alive = self->survived < self->capacity ? self->survived : self->capacity;
    fresh_require(self->made - alive, task->deaths);
}

static void mix_tear_down(void *state, workload_task *task) {
    mix_state *self = state;
    for (size_t i = 0; i < self->capacity; i++)
        arpool_release(self->survivors[i]);
    free(self->survivors);
    fresh_require(self->made, task->deaths);
    workload_require(2 * self->stamps_of_dead == self->made * (self->made - 1),
                     "an object was overwritten, or died twice");
}

static workload_demand mix_demand(const long *param) {
    double alive = 2.0 * param[MIX_SIZE] + MIX_KEPT;
    return (workload_demand){.ops = param[MIX_SIZE], .bytes = alive * param[MIX_LARGEST]};
}

WORKLOAD(mix) = {
    .name = "mix",
    .summary =
        "pools of `size` objects of 32 to `largest` bytes, of which `survive` percent live on",
    .params = PARAMS({"size", 128, 1, 100000000}, {"largest", 128, sizeof(mix_object), 65536},
                     {"survive", 20, 0, 100}),
    .traits = WORKLOAD_IS_REALISTIC,
    .demand = mix_demand,
    .state_size = sizeof(mix_state),
    .set_up = mix_set_up,
    .run = mix_run,
    .verify = mix_verify,
    .tear_down = mix_tear_down,
};
