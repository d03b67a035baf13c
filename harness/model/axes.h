/* The axes: everything that tells one measurement from another. Options, suite keys, the plan, a
 * sample's request, the results' columns, grouping, labels and exports all follow this table. A new
 * axis is a name here, a row in axes.c, and the code that applies it. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef enum {
    AXIS_WORKLOAD,
    AXIS_PARAMS,
    AXIS_COUNTING,
    AXIS_ALLOCATOR,
    AXIS_THREADS,
    AXIS_HOST,
    AXIS_PIN,
    AXIS_MIN_TIME,
    AXIS_SLICE,
    AXIS_DEBUG,
    AXIS_IMPL,
    AXIS_BINDING,
    AXIS_BUILD,
    AXIS_PLUGIN,
    AXIS_COUNT
} axis;

typedef unsigned axis_set;
#define AXIS_BIT(which) (1U << (which))
#define AXES_OF_BUILD (AXIS_BIT(AXIS_BUILD) | AXIS_BIT(AXIS_PLUGIN))

enum {
    AXIS_OF_CONTENDER = 1 << 0, /* else it is part of the scenario */
    AXIS_REQUIRED = 1 << 1,     /* every results file has its column */
    AXIS_IS_LIST = 1 << 2,      /* its option takes several values, which multiply the plan */
    AXIS_CONDITION = 1 << 3,    /* where or how it was measured; two runs may differ in it */
};

typedef enum { VALUE_NAME, VALUE_KEYWORD, VALUE_WHOLE, VALUE_SECONDS } value_kind;

typedef struct {
    const char *name; /* of its column; with dashes, of its option and suite key */
    unsigned flags;
    value_kind kind;
    const char *label; /* a format for its value in a scenario's name */

    /* The rest is for an axis that has an option. */
    const char *default_value, *syntax, *help;
    const char *const *keywords;
    double min, max;

    const char *first; /* optional: a value that is listed before all others */
} axis_info;

extern const axis_info axes[AXIS_COUNT];

/* The keywords' positions. Those of counting are arpool_counting's. */
enum { BINDING_INLINE, BINDING_CALL };
enum { ALLOCATOR_JEMALLOC, ALLOCATOR_SYSTEM, ALLOCATOR_NURSERY, ALLOCATOR_MIMALLOC };

/* What a sample preloads for each allocator. The nursery has one behind it for all else. */
extern const char *const allocator_libraries[];

axis_set axes_with(unsigned flag);

/* "min-time" for min_time. */
const char *axis_key(axis which);

/* The axis that has this option, or AXIS_COUNT. */
axis axis_with_key(const char *key);

/* The lasting copy of a value. Values that differ only in letter case share one, so they compare by
 * address. Empty text gives null. */
const char *axis_value(axis which, const char *text);
const char *axis_number(axis which, double number);

/* The same for what a user typed. Refuses a bad value, saying `origin`. */
const char *axis_parse(axis which, const char *text, const char *origin);
