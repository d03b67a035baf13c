#include "workloads/support/objects.h"

#include <inttypes.h>

static const arpool_class live_class = {.name = "live", .size = sizeof(live_object)};

static arpool_plugin measured_pool;

void live_objects_use_pool(const arpool_plugin *pool) {
    measured_pool = *pool;
}

live_set live_set_new(size_t count, arpool_counting counting, uint64_t releases_per_iteration) {
    live_set set = {workload_array(count, sizeof(void *)), count, 1 + LIVE_SPARE_REFERENCES};
    for (size_t i = 0; i < count; i++) {
        live_object *object =
            arpool_new_in_pool(&measured_pool, &live_class, sizeof *object, counting);
        object->releases_per_iteration = releases_per_iteration;
        set.objects[i] = arpool_retain_by(object, LIVE_SPARE_REFERENCES);
    }
    return set;
}

void live_set_free(live_set *set) {
    for (size_t i = 0; i < set->count; i++)
        arpool_destroy(arpool_disown(set->objects[i]));
    free(set->objects);
}

void live_set_require(const live_set *set, uint64_t iterations) {
    for (size_t i = 0; i < set->count; i++) {
        const live_object *object = set->objects[i];
        uint64_t due = iterations * object->releases_per_iteration;
        uint64_t done = set->initial_count - arpool_retain_count(object);
        workload_require(done <= due, "an object was released more often than it was autoreleased");
        workload_require(done == due, "an object is missing %" PRIu64 " releases after its pops",
                         due - done);
    }
}

void live_set_set_up(void *state, workload_task *task) {
    *(live_set *)state = live_set_new(task->param[0], task->counting, 1);
}

void live_set_verify(void *state, workload_task *task) {
    live_set_require(state, task->iterations);
}

void live_set_tear_down(void *state, workload_task *task) {
    live_set_verify(state, task);
    live_set_free(state);
}

workload_demand live_set_demand(const long *param) {
    return (workload_demand){.ops = param[0], .objects = param[0]};
}

live_sequence live_sequence_new(size_t distinct, size_t length, arpool_counting counting) {
    live_sequence sequence = {live_set_new(distinct, counting, 0),
                              workload_array(length, sizeof(void *)), length};
    for (size_t i = 0; i < length; i++) {
        live_object *object = sequence.entries[i] = sequence.live.objects[i % distinct];
        object->releases_per_iteration++;
    }
    return sequence;
}

workload_demand live_sequence_demand(const long *param) {
    return (workload_demand){.ops = param[1], .objects = param[0]};
}

void live_sequence_set_up(void *state, workload_task *task) {
    *(live_sequence *)state = live_sequence_new(task->param[0], task->param[0], task->counting);
}

void live_sequence_tear_down(void *state, workload_task *task) {
    live_set_tear_down(state, task);
    free(((live_sequence *)state)->entries);
}

void fresh_require(uint64_t made, uint64_t died) {
    workload_require(died == made,
                     "%" PRIu64 " objects were made, but %" PRIu64 " died in its pops", made, died);
}

void fresh_verify(void *state, workload_task *task) {
    (void)state;
    fresh_require(task->ops, task->deaths);
}

void *workload_array(size_t count, size_t size) {
    void *array = calloc(count ? count : 1, size);
    workload_require(array, "out of memory");
    explicit_bzero(array, count * size); /* or its pages would count as the run's growth */
    return array;
}

void *workload_pages(size_t bytes) {
    void *pages;
    bytes += -bytes % WORKLOAD_PAGE;
    workload_require(posix_memalign(&pages, WORKLOAD_PAGE, bytes) == 0, "out of memory");
    return memset(pages, 0, bytes);
}

void pointer_array_set_up(void *state, workload_task *task) {
    *(void **)state = workload_array(task->param[0], sizeof(void *));
}

void pointer_array_tear_down(void *state, workload_task *task) {
    (void)task;
    free(*(void **)state);
}

/* SplitMix64. */
uint64_t workload_random(uint64_t *state) {
    uint64_t mixed = *state += UINT64_C(0x9e3779b97f4a7c15);
    mixed = (mixed ^ mixed >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    mixed = (mixed ^ mixed >> 27) * UINT64_C(0x94d049bb133111eb);
    return mixed ^ mixed >> 31;
}
