/* baseline's layout and page policy, exactly. */
#include "tests/pools/support/fixtures.h"

#include <pthread.h>

enum { PAGE = 4096, HEADER = 56, SLOTS = 505 };

static size_t pages_held(void) {
    return arpool_bytes_held() / PAGE;
}

TEST(the_first_push_allocates_nothing) {
    arpool_pop(arpool_push());
    arpool_token first = arpool_push();
    assert_int_equal(pages_held(), 0);
    uintptr_t *second = arpool_push();
    assert_int_equal(pages_held(), 1);
    assert_int_equal((uintptr_t)second % PAGE, HEADER + sizeof *second);
    assert_int_equal(second[-1], 0);
    arpool_pop(first);
}

TEST(a_page_has_505_slots_and_links_to_its_child) {
    ARPOOL_SCOPE;
    autorelease_items(SLOTS - 1);
    assert_int_equal(pages_held(), 1);
    arpool_page *cold = ARPOOL_POOL_THREAD.hot, *hot = (void *)((char *)arpool_push() - HEADER);
    assert_int_equal((uintptr_t)hot % PAGE, 0);
    assert_ptr_equal(ARPOOL_POOL_THREAD.hot, hot);
    assert_ptr_equal(hot->parent, cold);
    assert_ptr_equal(cold->child, hot);
    assert_int_equal(hot->depth, 1);
    assert_int_equal(hot->owner, pthread_self());
}

TEST(a_token_is_its_boundary_and_drained_slots_are_scribbled) {
    ARPOOL_SCOPE;
    void **token = arpool_push();
    void *object = arpool_autorelease(item_new(0, NULL));
    assert_null(token[0]);
    assert_ptr_equal(token[1], object);
    arpool_pop(token);
    for (size_t i = 0; i < 2 * sizeof *token; i++)
        assert_int_equal(((unsigned char *)token)[i], 0xA3);
}

static size_t pages_after_a_spike_above(size_t slots_used) {
    ARPOOL_SCOPE;
    autorelease_items(slots_used - 1);
    arpool_token spike = arpool_push();
    autorelease_items(4 * SLOTS);
    arpool_pop(spike);
    return pages_held();
}

TEST(a_page_keeps_one_child_from_half_full) {
    assert_int_equal(pages_after_a_spike_above(SLOTS / 2 - 1), 1);
    assert_int_equal(pages_after_a_spike_above(SLOTS / 2 + 1), 2);
}

static arpool_token pool_with_damaged_magic(void) {
    arpool_push();
    arpool_token pool = arpool_push();
    ARPOOL_POOL_THREAD.hot->magic[0] ^= 1;
    return pool;
}

FATAL_TEST(autorelease_checks_the_magic, "magic") {
    pool_with_damaged_magic();
    autorelease_items(1);
}

FATAL_TEST(pop_checks_the_magic, "magic") {
    arpool_pop(pool_with_damaged_magic());
}

TEST(the_page_size_is_a_setting) {
    const long refused[] = {-4096, 0, 128, 1000, 1L << 25};
    for (size_t i = 0; i < sizeof refused / sizeof *refused; i++)
        assert_non_null(strstr(arpool_configure("page-size", refused[i]), "power of two"));
    assert_null(arpool_configure("page-size", 256));
    ARPOOL_SCOPE;
    autorelease_items((256 - HEADER) / sizeof(void *));
    assert_int_equal(arpool_bytes_held(), 2 * 256);
    assert_non_null(strstr(arpool_configure("page-size", PAGE), "before"));
}

TEST(a_b_a_destroys_b_first) {
    arpool_token pool = arpool_push();
    item *a = arpool_autorelease(item_new('a', NULL));
    arpool_autorelease(item_new('b', NULL));
    arpool_autorelease(arpool_retain(a));
    arpool_pop(pool);
    assert_string_equal(death_order, "ba");
}
