#include "workloads/support/objects.h"

#include <inttypes.h>

ARPOOL_THREAD_LOCAL uint64_t fresh_deaths;

static ARPOOL_THREAD_LOCAL bool finishing;

static void live_dealloc(void *self) {
    (void)self;
    workload_require(finishing, "an object was released more often than it was autoreleased");
}

static const arpool_class live_class = {"live", sizeof(bench_object), live_dealloc};

void *workload_array(size_t count, size_t size) {
    void *array = calloc(count ? count : 1, size);
    workload_require(array, "out of memory");
    return array;
}

live_set live_set_new(size_t count, arpool_counting counting, uint64_t releases_each) {
    live_set set = {workload_array(count, sizeof(void *)), count};
    for (size_t i = 0; i < count; i++)
        set.objects[i] = arpool_retain_by(arpool_new_counted(&live_class, counting), releases_each);
    return set;
}

void live_set_finish(live_set *set) {
    arpool_settle();
    finishing = true;
    for (size_t i = 0; i < set->count; i++) {
        size_t count = arpool_retain_count(set->objects[i]);
        workload_require(count == 1, "an object is missing %zu of its releases", count - 1);
        arpool_release(set->objects[i]);
    }
    finishing = false;
    free(set->objects);
}

void live_set_tear_down(void *state, const workload_task *task) {
    (void)task;
    live_set_finish(state);
}

workload_demand live_set_demand(const long *param) {
    return (workload_demand){.ops = param[0], .objects = param[0]};
}

void fresh_require_deaths(uint64_t made) {
    workload_require(fresh_deaths == made, "%" PRIu64 " objects were made but %" PRIu64 " died",
                     made, fresh_deaths);
    fresh_deaths = 0;
}

void fresh_tear_down(void *state, const workload_task *task) {
    (void)state;
    fresh_require_deaths(task->iterations * task->param[0]);
}

/* SplitMix64. */
uint64_t workload_random(uint64_t *state) {
    uint64_t mixed = *state += UINT64_C(0x9e3779b97f4a7c15);
    mixed = (mixed ^ mixed >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    mixed = (mixed ^ mixed >> 27) * UINT64_C(0x94d049bb133111eb);
    return mixed ^ mixed >> 31;
}

live_sequence live_sequence_new(size_t distinct, size_t length, arpool_counting counting,
                                uint64_t passes) {
    live_sequence sequence = {live_set_new(distinct, counting, length / distinct * passes),
                              workload_array(length, sizeof(void *)), length};
    for (size_t i = 0; i < length % distinct; i++)
        arpool_retain_by(sequence.live.objects[i], passes);
    for (size_t i = 0; i < length; i++)
        sequence.entries[i] = sequence.live.objects[i % distinct];
    return sequence;
}

workload_demand live_sequence_demand(const long *param) {
    return (workload_demand){.ops = param[1], .objects = param[0]};
}

void live_sequence_set_up(void *state, const workload_task *task) {
    size_t size = task->param[0];
    *(live_sequence *)state = live_sequence_new(size, size, task->counting, task->iterations);
}

void live_sequence_tear_down(void *state, const workload_task *task) {
    live_sequence *sequence = state;
    live_set_tear_down(&sequence->live, task);
    free(sequence->entries);
}
