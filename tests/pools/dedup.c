/* When dedup packs entries into one slot, exactly. */
#include "tests/pools/support/fixtures.h"

enum { SLOTS = 505 };

static size_t slots_taken(void) {
    return occurrences(printed(), " item ");
}

static size_t slots_for(size_t distinct, size_t entries) {
    item *objects[8];
    for (size_t i = 0; i < distinct; i++)
        objects[i] = item_new(0, NULL);
    arpool_token pool = arpool_push();
    for (size_t i = 0; i < entries; i++)
        arpool_autorelease(arpool_retain(objects[i % distinct]));
    size_t slots = slots_taken();
    assert_int_equal(arpool_pending(), entries);
    arpool_pop(pool);
    for (size_t i = 0; i < distinct; i++) {
        assert_int_equal(arpool_retain_count(objects[i]), 1);
        arpool_release(objects[i]);
    }
    return slots;
}

TEST(up_to_four_objects_in_turn_take_a_slot_each) {
    for (size_t distinct = 1; distinct <= 4; distinct++)
        assert_int_equal(slots_for(distinct, 100), distinct);
    assert_int_equal(slots_for(5, 100), 100);
}

TEST(a_slot_stands_for_up_to_65536) {
    assert_int_equal(slots_for(1, 65536), 1);
    assert_int_equal(slots_for(1, 65537), 2);
}

TEST(the_look_back_is_a_setting) {
    assert_non_null(arpool_configure("look-back", -1));
    assert_null(arpool_configure("look-back", 1));
    assert_int_equal(slots_for(1, 10), 1);
    assert_int_equal(slots_for(2, 10), 10);
    assert_null(arpool_configure("look-back", 0));
    assert_int_equal(slots_for(1, 10), 10);
}

TEST(the_search_stops_at_a_boundary) {
    ARPOOL_SCOPE;
    item *object = arpool_autorelease(item_new(0, NULL));
    arpool_push();
    arpool_autorelease(arpool_retain(object));
    assert_int_equal(slots_taken(), 2);
}

TEST(the_search_keeps_to_the_hot_page_and_skips_a_full_one) {
    ARPOOL_SCOPE;
    autorelease_items(SLOTS - 3);
    item *a = arpool_autorelease(item_new(0, NULL)), *b = arpool_autorelease(item_new(0, NULL));
    arpool_autorelease(arpool_retain(b));
    assert_int_equal(slots_taken(), SLOTS);
    arpool_autorelease(arpool_retain(a));
    assert_int_equal(slots_taken(), SLOTS + 1);
    arpool_autorelease(arpool_retain(b)); /* the page's first slot has it, but is never searched */
    assert_int_equal(slots_taken(), SLOTS + 2);
    arpool_autorelease(arpool_retain(b));
    assert_int_equal(slots_taken(), SLOTS + 2);
}

TEST(unclaimed_return_values_coalesce) {
    arpool_token pool = arpool_push();
    item *a = arpool_autorelease(item_new('a', NULL));
    for (int i = 0; i < 1000; i++)
        arpool_autorelease_return(arpool_retain(a));
    arpool_autorelease(item_new('b', NULL));
    assert_int_equal(slots_taken(), 2);
    arpool_autorelease_return(arpool_retain(a));
    assert_int_equal(arpool_pending(), 1003);
    arpool_pop(pool);
    assert_string_equal(death_order, "ab");
}

TEST(a_b_a_destroys_a_first) {
    arpool_token pool = arpool_push();
    item *a = arpool_autorelease(item_new('a', NULL));
    arpool_autorelease(item_new('b', NULL));
    arpool_autorelease(arpool_retain(a));
    assert_non_null(strstr(printed(), "(2 releases)"));
    arpool_pop(pool);
    assert_string_equal(death_order, "ab");
}

FATAL_TEST(a_wide_pointer_is_never_truncated, "more than 48 bits") {
    arpool_push();
    item *object = arpool_autorelease(item_new(0, NULL));
    arpool_autorelease((void *)((uintptr_t)object | UINT64_C(1) << 48));
}
