#include "harness/plan/plan.h"

#include <setjmp.h>

#include <cmocka.h>

enum { MOST = 9 };

static void every_contender_takes_every_place_equally(void **state) {
    (void)state;
    for (guint contenders = 1; contenders <= MOST; contenders++) {
        int visits[MOST][MOST] = {{0}};
        for (int round = 0; round < 4 * (int)contenders; round++) {
            guint order[MOST];
            round_order(order, contenders, round, 7);
            for (guint place = 0; place < contenders; place++)
                visits[order[place]][place]++;
        }
        for (guint who = 0; who < contenders; who++)
            for (guint place = 0; place < contenders; place++)
                assert_int_equal(visits[who][place], 4);
    }
}

static void an_odd_round_mirrors_the_one_before(void **state) {
    (void)state;
    guint before[MOST], after[MOST];
    round_order(before, MOST, 20, 7);
    round_order(after, MOST, 21, 7);
    for (guint place = 0; place < MOST; place++)
        assert_int_equal(before[place], after[MOST - 1 - place]);
}

static void the_seed_decides_the_order(void **state) {
    (void)state;
    guint first[MOST], again[MOST], other[MOST];
    round_order(first, MOST, 0, 1);
    round_order(again, MOST, 0, 1);
    round_order(other, MOST, 0, 2);
    assert_memory_equal(first, again, sizeof first);
    assert_memory_not_equal(first, other, sizeof first);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_contender_takes_every_place_equally),
        cmocka_unit_test(an_odd_round_mirrors_the_one_before),
        cmocka_unit_test(the_seed_decides_the_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
