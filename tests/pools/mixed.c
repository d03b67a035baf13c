/* One program with two designs, reached here through their tables. */
#include "tests/pools/support/fixtures.h"

ARPOOL_API const arpool_plugin arpool_baseline_pool;

static const arpool_plugin *const other = &arpool_baseline_pool;

TEST(designs_may_take_turns) {
    for (int round = 0; round < 4; round++) {
        const arpool_plugin *pool = round % 2 ? other : ARPOOL_POOL;
        void *token = pool->push();
        pool->autorelease(item_new(0, NULL));
        pool->pop(token);
    }
    assert_int_equal(deaths, 4);
}

FATAL_TEST(an_entry_for_another_design_than_the_open_pool, "flat is in use") {
    other->pop(other->push());
    arpool_push();
    other->autorelease(item_new(0, NULL));
}

FATAL_TEST(the_other_way_round, "baseline is in use") {
    arpool_pop(arpool_push());
    other->push();
    autorelease_items(1);
}

FATAL_TEST(draining_all_of_the_wrong_design, "baseline is in use") {
    other->autorelease(item_new(0, NULL));
    arpool_drain_all();
}

FATAL_TEST(another_design_on_a_fibers_stack, "flat is in use") {
    arpool_stack_switch(arpool_stack_new());
    other->push();
}
