#include "harness/analysis/statistics.h"

#include <glib.h>
#include <math.h>

enum { MAX_EXACT_PAIRS = 1600 };

/* The chance allowed of missing on one side of one interval. */
static double tail_allowed(size_t comparisons) {
    return 0.05 / 2 / (double)MAX(comparisons, 1);
}

int rounds_needed(size_t comparisons) {
    return (int)ceil(-log2(tail_allowed(comparisons)));
}

static double next_mean(double mean, double added, unsigned count) {
    return count == 1 ? added : mean * pow(added / mean, 1.0 / count);
}

void mean_ratio_add(mean_ratio *self, estimate ratio) {
    if (isnan(ratio.value))
        return;
    unsigned count = ++self->scenarios;
    self->ratio = (estimate){next_mean(self->ratio.value, ratio.value, count),
                             next_mean(self->ratio.low, ratio.low, count),
                             next_mean(self->ratio.high, ratio.high, count)};
}

static int ascending(const void *a, const void *b) {
    double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

double median(double *values, size_t count) {
    if (count == 0)
        return NAN;
    qsort(values, count, sizeof *values, ascending);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

/* The rank, from 1, of an interval's ends: the largest k for which fewer than k heads in `count`
 * tosses is as rare as `tail`. 0 if there is none. */
static size_t sign_rank(size_t count, double tail) {
    double log_chance = -(double)count * M_LN2, total = 0;
    size_t heads = 0;
    for (; (total += exp(log_chance)) <= tail; heads++)
        log_chance += log((double)(count - heads) / (double)(heads + 1));
    return heads;
}

estimate estimate_median(double *values, size_t count, size_t comparisons) {
    estimate result = {median(values, count), NAN, NAN};
    size_t rank = sign_rank(count, tail_allowed(comparisons));
    if (rank > 0) {
        result.low = values[rank - 1];
        result.high = values[count - rank];
    }
    return result;
}

/* The same rank for Mann-Whitney's U. The orderings that give each U are the coefficients of the
 * product of (1 - q^(n + i)) / (1 - q^i) for i from 1 to m. */
static size_t exact_shift_rank(size_t m, size_t n, double tail) {
    double ways[MAX_EXACT_PAIRS / 2 + 1] = {1}, orderings = 1, total = 0;
    size_t middle = m * n / 2, rank = 0;
    for (size_t i = 1; i <= m; i++) {
        for (size_t u = middle; u >= n + i; u--)
            ways[u] -= ways[u - n - i];
        for (size_t u = i; u <= middle; u++)
            ways[u] += ways[u - i];
        orderings *= (double)(n + i) / (double)i;
    }
    while ((total += ways[rank]) <= tail * orderings)
        rank++;
    return rank;
}

static size_t shift_rank(size_t m, size_t n, double tail) {
    if (m * n <= MAX_EXACT_PAIRS)
        return exact_shift_rank(MIN(m, n), MAX(m, n), tail);
    double deviations = 1; /* U is close to normal here, with thinner tails */
    while (erfc(deviations / M_SQRT2) / 2 > tail)
        deviations += 0.01;
    double pairs = (double)m * (double)n;
    return (size_t)fmax(0, pairs / 2 - deviations * sqrt(pairs * (double)(m + n + 1) / 12));
}

typedef struct {
    const double *before, *after; /* sorted */
    size_t before_count, after_count;
} differences;

/* The difference of this rank, from 1, found by bisection so that they need not all be listed. */
static double difference_of_rank(const differences *all, size_t rank) {
    double low = all->after[0] - all->before[all->before_count - 1];
    double high = all->after[all->after_count - 1] - all->before[0];
    while (low < high) {
        double middle = fmin((low + high) / 2, nextafter(high, low)), below = low, above = high;
        size_t up_to_middle = 0;
        for (size_t a = 0, b = 0; a < all->after_count; a++) {
            while (b < all->before_count && all->after[a] - all->before[b] > middle)
                b++;
            up_to_middle += all->before_count - b;
            if (b < all->before_count)
                below = MAX(below, all->after[a] - all->before[b]);
            if (b > 0)
                above = MIN(above, all->after[a] - all->before[b - 1]);
        }
        if (up_to_middle >= rank)
            high = below;
        else
            low = above;
    }
    return low;
}

estimate estimate_shift(double *before, size_t before_count, double *after, size_t after_count,
                        size_t comparisons) {
    estimate result = {NAN, NAN, NAN};
    size_t pairs = before_count * after_count;
    if (pairs == 0)
        return result;
    qsort(before, before_count, sizeof *before, ascending);
    qsort(after, after_count, sizeof *after, ascending);
    const differences all = {before, after, before_count, after_count};
    result.value =
        (difference_of_rank(&all, (pairs + 1) / 2) + difference_of_rank(&all, pairs / 2 + 1)) / 2;
    size_t rank = shift_rank(before_count, after_count, tail_allowed(comparisons));
    if (rank > 0) {
        result.low = difference_of_rank(&all, rank);
        result.high = difference_of_rank(&all, pairs + 1 - rank);
    }
    return result;
}
