#include "harness/analysis/statistics.h"

#include <glib.h>
#include <math.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>

#include <cmocka.h>

static double *descending(size_t count) {
    double *values = g_new(double, count);
    for (size_t i = 0; i < count; i++)
        values[i] = (double)(count - i);
    return values;
}

static void sign_test_ranks_match_the_binomial(void **state G_GNUC_UNUSED) {
    const size_t table[][2] = {{6, 1}, {8, 1}, {9, 2}, {12, 3}, {20, 6}, {100, 40}, {10000, 4902}};
    for (size_t i = 0; i < G_N_ELEMENTS(table); i++) {
        size_t count = table[i][0], rank = table[i][1];
        g_autofree double *values = descending(count);
        estimate found = estimate_median(values, count, 1);
        assert_true(found.value == (double)(count + 1) / 2);
        assert_int_equal(found.low, rank);
        assert_int_equal(found.high, count + 1 - rank);
    }
}

static void an_interval_exists_from_the_rounds_needed(void **state G_GNUC_UNUSED) {
    assert_int_equal(rounds_needed(0), 6);
    assert_int_equal(rounds_needed(1), 6);
    assert_int_equal(rounds_needed(100), 12);
    g_autofree double *values = descending(30);
    for (size_t comparisons = 1; comparisons < 5000; comparisons++) {
        int rounds = rounds_needed(comparisons);
        assert_false(isnan(estimate_median(values, rounds, comparisons).low));
        assert_true(isnan(estimate_median(values, rounds - 1, comparisons).low));
    }
}

/* 0, 1, 2 ... against 0, n, 2n ...: the differences are consecutive, so an end tells its rank. */
static double shift_rank(size_t m, size_t n) {
    g_autofree double *before = descending(m), *after = descending(n);
    for (size_t i = 0; i < n; i++)
        after[i] *= (double)m;
    return estimate_shift(before, m, after, n, 1).low + 1;
}

static void shift_ranks_match_the_mann_whitney_table(void **state G_GNUC_UNUSED) {
    assert_true(isnan(shift_rank(3, 3)));
    const size_t critical[][3] = {{4, 4, 0}, {5, 5, 2}, {10, 10, 23}, {5, 20, 20}, {20, 20, 127}};
    for (size_t i = 0; i < G_N_ELEMENTS(critical); i++)
        assert_int_equal(shift_rank(critical[i][0], critical[i][1]), critical[i][2] + 1);
    /* Approximated, and never too narrow. */
    assert_true(shift_rank(50, 50) >= 960 && shift_rank(50, 50) <= 966);
}

static int ascending(const void *a, const void *b) {
    return (int)(*(const double *)a - *(const double *)b);
}

static void medians_agree_with_sorting_despite_ties(void **state G_GNUC_UNUSED) {
    g_autoptr(GRand) chance = g_rand_new_with_seed(1);
    for (int trial = 0; trial < 500; trial++) {
        double before[12], after[12], all[144];
        int m = g_rand_int_range(chance, 1, 13), n = g_rand_int_range(chance, 1, 13);
        for (int i = 0; i < 12; i++) {
            before[i] = g_rand_int_range(chance, 0, trial + 1);
            after[i] = g_rand_int_range(chance, 0, trial + 1);
        }
        for (int i = 0; i < m * n; i++)
            all[i] = after[i / m] - before[i % m];
        double selected = median(all, m * n);
        qsort(all, m * n, sizeof *all, ascending);
        assert_true(selected == (all[(m * n - 1) / 2] + all[m * n / 2]) / 2);
        assert_true(estimate_shift(before, m, after, n, 1).value == selected);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sign_test_ranks_match_the_binomial),
        cmocka_unit_test(an_interval_exists_from_the_rounds_needed),
        cmocka_unit_test(shift_ranks_match_the_mann_whitney_table),
        cmocka_unit_test(medians_agree_with_sorting_despite_ties),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
