/* Objects of mixed sizes, which prove that each died once and intact. */
#pragma once

#include "workloads/support/binding.h"
#include "workloads/support/objects.h"

/* The pattern is drawn beforehand, and is too long for a branch predictor to learn in one turn. */
enum { MIXED_PATTERN = 16384, MIXED_WORD = 8 };

typedef struct {
    uint16_t survives : 1;
    uint16_t words : 15;
} mixed_draw;

/* The objects are stamped 0, 1, 2 ... up to `made`. */
typedef struct {
    workload_task *task;
    uint64_t made, stamps_of_dead;
} mixed_tally;

typedef struct {
    arpool_object base;
    mixed_tally *tally;
    uint64_t stamp;
} mixed_object;

static inline void mixed_dealloc(void *object) {
    const mixed_object *self = object;
    self->tally->task->deaths++;
    self->tally->stamps_of_dead += self->stamp;
}

static const arpool_class mixed_class = {"mixed", sizeof(mixed_object), .dealloc = mixed_dealloc};

ARPOOL_INLINE mixed_object *mixed_new(const workload_task *task, mixed_tally *tally,
                                      mixed_draw draw, arpool_counting counting, uint64_t stamp) {
    mixed_object *object =
        bench_new_sized(task, &mixed_class, (size_t)draw.words * MIXED_WORD, counting);
    object->tally = tally;
    object->stamp = stamp;
    return object;
}

/* Small objects are the more common, so a size is the least of three draws. */
static inline unsigned mixed_draw_words(size_t smallest, size_t largest, uint64_t *random) {
    uint64_t choices = (largest - smallest) / MIXED_WORD + 1, least = choices;
    for (int draw = 0; draw < 3; draw++) {
        uint64_t drawn = workload_random(random) % choices;
        least = drawn < least ? drawn : least;
    }
    return smallest / MIXED_WORD + least;
}

/* Exactly `to_survive` of the MIXED_PATTERN draws survive. */
static inline void mixed_draw_pattern(mixed_draw *pattern, size_t smallest, size_t largest,
                                      uint64_t to_survive, uint64_t *random) {
    for (size_t i = 0; i < MIXED_PATTERN; i++) {
        bool survives = workload_random(random) % (MIXED_PATTERN - i) < to_survive;
        to_survive -= survives;
        pattern[i] = (mixed_draw){survives, mixed_draw_words(smallest, largest, random)};
    }
}

static inline void mixed_require_all_dead(const mixed_tally *tally) {
    uint64_t made = tally->made;
    fresh_require(made, tally->task->deaths);
    workload_require(2 * tally->stamps_of_dead == made * (made - 1),
                     "an object was overwritten, or died twice");
}
