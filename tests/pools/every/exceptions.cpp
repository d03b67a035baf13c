// The headers as C++, and pools through exceptions.
#include "tests/pools/support/fixtures.h"

#include <arpool/plugin.h>

TEST(an_exception_ends_a_scope) {
    try {
        ARPOOL_SCOPE;
        arpool_defer(item_new('a', nullptr), [](void *object) { arpool_release(object); });
        throw 1;
    } catch (int) {
        assert_string_equal(death_order, "a");
    }
}

static void *volatile abandoned;

static void throw_out(void *self) {
    abandoned = self;
    throw 1;
}

TEST(an_exception_may_leave_a_dealloc) {
    try {
        ARPOOL_SCOPE;
        arpool_autorelease(item_new('a', nullptr));
        arpool_token inner = arpool_push();
        arpool_autorelease(item_new('b', nullptr));
        arpool_autorelease(item_new('t', throw_out));
        arpool_pop(inner);
    } catch (int) {
        assert_int_equal(arpool_pending(), 0);
    }
    assert_string_equal(death_order, "tba");
}

TEST(entries_from_a_thread_local_destructor_are_drained) {
    struct autoreleases_at_the_end {
        ~autoreleases_at_the_end() {
            autorelease_items(1);
        }
    };
    on_small_thread([] { thread_local autoreleases_at_the_end late; });
    assert_int_equal(deaths, 1);
}
