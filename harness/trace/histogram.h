/* Counts in bins that hold 0, 1, 2, 3-4, 5-8 and so on. */
#pragma once

#include <glib.h>
#include <jansson.h>
#include <stdint.h>

typedef struct {
    json_int_t counts[64];
} histogram;

static inline void histogram_add(histogram *self, uint64_t value) {
    self->counts[value < 2 ? value : g_bit_storage(value - 1) + 1]++;
}

/* Like [{"low": 2, "high": 2, "count": 7}, {"low": 3, "high": 4, "count": 0}, ...], from the first
 * bin in use to the last. */
json_t *histogram_to_json(const histogram *self);
