/* Which slices count towards a sample's cost. */
#include "harness/sample/slices.h"

#include <setjmp.h>

#include <cmocka.h>

#define US 1e-6

/* Nineteen slices of 100 microseconds, with an odd one in the middle. */
static slice_totals totals_with(timing odd, bool is_threaded) {
    slice_totals totals = {.is_threaded = is_threaded, .usual = 100 * US};
    odd.ops = 1;
    for (int i = 0; i < 20; i++)
        slices_add(&totals, i == 10 ? odd : (timing){.seconds = 100 * US, .ops = 1});
    return totals;
}

static void assert_mean(timing odd, bool is_threaded, double microseconds) {
    slice_totals totals = totals_with(odd, is_threaded);
    timing total = slices_total(&totals);
    assert_float_equal(total.seconds / (double)total.ops / US, microseconds, 0.01);
}

static void what_the_machine_did_is_left_out(void **state G_GNUC_UNUSED) {
    assert_mean((timing){140 * US, .has_tick = true}, false, 100);
    assert_mean((timing){4120 * US, .lost = 4000 * US}, false, 100);
    assert_mean((timing){9000 * US, .lost = 4000 * US}, true, 100);
}

static void a_rare_cost_of_its_own_stays(void **state G_GNUC_UNUSED) {
    assert_mean((timing){.seconds = 200 * US}, false, 105);
    assert_mean((timing){2100 * US, .has_tick = true}, false, 200);
    assert_mean((timing){6100 * US, .lost = 4000 * US, .has_tick = true}, false, 200);
}

static void a_rare_cost_is_noticed(void **state G_GNUC_UNUSED) {
    slice_totals totals = totals_with((timing){.seconds = 1100 * US}, false);
    assert_int_equal(totals.stalls, 1);
    assert_float_equal(totals.stall_seconds / US, 1000, 0.01);
    assert_int_equal(totals_with((timing){.seconds = 125 * US}, false).stalls, 0);
}

static void with_no_slice_undisturbed_all_count(void **state G_GNUC_UNUSED) {
    slice_totals totals = {.is_threaded = true, .usual = 100 * US};
    slices_add(&totals, (timing){300 * US, 200 * US, .ops = 1});
    assert_float_equal(slices_total(&totals).seconds / US, 100, 0.01);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_the_machine_did_is_left_out),
        cmocka_unit_test(a_rare_cost_of_its_own_stays),
        cmocka_unit_test(a_rare_cost_is_noticed),
        cmocka_unit_test(with_no_slice_undisturbed_all_count),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
