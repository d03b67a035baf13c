/* The heap over time, in a bounded space. Readings fall into stretches of equal length, and each
 * keeps its lowest and its highest, so that no peak is lost. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { TIMELINE_STRETCHES = 128 };

typedef struct {
    uint64_t index, autoreleases;
    int64_t bytes;
} heap_reading;

typedef struct {
    struct timeline_stretch {
        heap_reading low, high;
    } stretches[TIMELINE_STRETCHES];
    uint64_t readings;
    unsigned doublings; /* of a stretch's length, from 1 */
} timeline;

void timeline_add(timeline *self, uint64_t autoreleases, int64_t bytes);

/* "AUTORELEASES BYTES AUTORELEASES BYTES ...", in order. Free it. */
char *timeline_text(const timeline *self);
