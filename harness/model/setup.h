/* A setup is a value for each axis: the whole identity of a measurement.
 *
 * A scenario is the setup that some contenders share, and a contender adds its own axes to that. It
 * may also fix a scenario's axis at a value of its own, as "flat:counting=biased" does. */
#pragma once

#include "harness/model/axes.h"

#include <jansson.h>

typedef struct {
    const char *of[AXIS_COUNT]; /* from axis_value; null where it is unknown or does not apply */
} setup;

/* For hash tables whose keys begin with a setup. */
guint setup_hash(const void *self);
gboolean setup_equal(const void *a, const void *b);

/* `self`, with the given axes taken from `other`; with those of `kept` alone. */
setup setup_with(setup self, const setup *other, axis_set taken);
setup setup_only(const setup *self, axis_set kept);

axis_set setup_known(const setup *self);
axis_set setup_differences(const setup *a, const setup *b);

/* Whether every value that `pattern` has is also the setup's. */
bool setup_matches(const setup *self, const setup *pattern);

/* By the given axes in turn. size=16 comes before size=100. */
int setup_order(const setup *a, const setup *b, axis_set compared);
int name_order(const char *a, const char *b);

const char *setup_text(const setup *self, axis which); /* never null */
double setup_number(const setup *self, axis which);
int setup_keyword(const setup *self, axis which); /* its position among the axis's keywords */

static inline bool setup_uses_nursery(const setup *self) {
    return setup_keyword(self, AXIS_ALLOCATOR) == ALLOCATOR_NURSERY;
}

/* "plain, jemalloc, 2 threads", as far as `shown`; the same after "fill size=256". Free both. */
char *setup_describe_axes(const setup *self, axis_set shown);
char *setup_describe(const setup *self, axis_set shown);

/* An object with a member for each value. */
json_t *setup_to_json(const setup *self);
setup setup_from_json(const json_t *object);

/* A workload's parameters are an object of names and values, any number of them. In the results
 * they are one cell, such as "distinct=1 size=256". */
const char *params_to_value(json_t *params);
json_t *params_from_value(const char *value);
