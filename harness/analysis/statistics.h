/* Medians, and intervals that assume nothing about the shape of the noise. All the intervals of
 * one table hold together 95 times in 100: each gets 5% divided by the number of comparisons. */
#pragma once

#include <math.h>
#include <stddef.h>

/* `low` and `high` are NAN when there are too few values for an interval. */
typedef struct {
    double value, low, high;
} estimate;

static inline estimate estimate_exp(estimate logs) {
    return (estimate){exp(logs.value), exp(logs.low), exp(logs.high)};
}

static inline estimate estimate_invert(estimate ratio) {
    return (estimate){1 / ratio.value, 1 / ratio.high, 1 / ratio.low};
}

/* A geometric mean of ratios, one from each scenario. Its interval is the mean of the ends of
 * theirs, so it holds whenever they all do. Start from NO_RATIOS. */
typedef struct {
    estimate ratio;
    unsigned scenarios;
} mean_ratio;

#define NO_RATIOS ((mean_ratio){{NAN, NAN, NAN}, 0})

/* A ratio without a value is passed over. */
void mean_ratio_add(mean_ratio *self, estimate ratio);

/* The fewest rounds that give a paired interval. */
int rounds_needed(size_t comparisons);

/* NAN if there are no values. This and the calls below sort the values. */
double median(double *values, size_t count);

/* The median, with the sign test's interval. */
estimate estimate_median(double *values, size_t count, size_t comparisons);

/* For the logarithm of a ratio of figures that repeat to 0.1%. */
static inline estimate estimate_exact(double value) {
    return (estimate){value, value - 0.001, value + 0.001};
}

/* How far `after` lies above `before`, unpaired: the median of all differences (Hodges-Lehmann),
 * with the Mann-Whitney test's interval. */
estimate estimate_shift(double *before, size_t before_count, double *after, size_t after_count,
                        size_t comparisons);
