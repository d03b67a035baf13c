/* Objects that another runtime counts. */
#include "tests/pools/support/fixtures.h"

static arpool_token token;

/* One runtime's objects are these letters, of which every eighth is aligned. Another's are items.
 */
static _Alignas(8) char letters[] = "a.b.....c.......d";

static void note(void *letter) {
    death_order[strlen(death_order)] = *(char *)letter;
}

static void release_item(void *object) {
    arpool_release(object);
}

TEST(entries_of_every_kind_keep_one_order_under_any_pop) {
    for (int way = 0; way < 4; way++) {
        memset(death_order, 0, sizeof death_order);
        token = arpool_push();
        assert_ptr_equal(arpool_autorelease_foreign(&letters[0], note), letters);
        arpool_autorelease_foreign(item_new('1', NULL), release_item);
        arpool_autorelease_foreign(&letters[2], note);
        arpool_autorelease(item_new('2', NULL));
        arpool_push();
        arpool_autorelease_foreign(&letters[8], note);
        arpool_autorelease_foreign(NULL, note);
        arpool_autorelease_foreign(&letters[1], note); /* a tagged pointer */
        arpool_autorelease_foreign(&letters[16], note);
        assert_int_equal(arpool_pending(), 6);
        assert_int_equal(occurrences(printed(), "cleanup note\n"), 4);
        assert_int_equal(occurrences(printed(), "cleanup release_item\n"), 1);
        if (way < 2)
            arpool_pop_foreign(token, way ? note : release_item);
        else if (way == 2)
            arpool_pop(token);
        else
            arpool_drain_all();
        assert_string_equal(death_order, "dc2b1a");
    }
}

static void add_more(void *unused) {
    (void)unused;
    arpool_autorelease_foreign(&letters[0], note);
    arpool_push();
    for (size_t i = affordable(5000); i > 0; i--)
        arpool_autorelease_foreign(item_new(0, NULL), release_item);
}

static void add_anothers(void *unused) {
    (void)unused;
    arpool_autorelease_foreign(&letters[8], note);
}

TEST(a_foreign_release_may_use_the_pool) {
    token = arpool_push();
    arpool_autorelease_foreign(item_new('1', NULL), release_item);
    arpool_autorelease_foreign(item_new('2', add_more), release_item);
    arpool_autorelease_foreign(item_new('3', add_anothers), release_item);
    arpool_pop_foreign(token, release_item);
    assert_string_equal(death_order, "3c2a1");
    assert_int_equal(deaths, affordable(5000) + 3);
}

TEST(flat_takes_one_slot_for_each) {
    if (strcmp(ARPOOL_POOL->name, "flat") != 0)
        isolated_skip();
    ARPOOL_SCOPE;
    for (int i = 0; i < 100000; i++)
        arpool_autorelease_foreign(item_new(0, NULL), release_item);
    assert_true(arpool_bytes_held() < 100000 * 8.2);
}

FATAL_TEST(a_foreign_pop_checks_its_token, "already popped") {
    arpool_push();
    arpool_autorelease_foreign(letters, note);
    arpool_pop_foreign(token = arpool_push(), note);
    arpool_pop_foreign(token, note);
}

static void pop_own_pool(void *unused) {
    (void)unused;
    arpool_pop(token);
}

FATAL_TEST(a_foreign_release_must_leave_its_pool_open, "a dealloc popped") {
    arpool_autorelease_foreign(letters, pop_own_pool);
    token = arpool_push();
    arpool_autorelease_foreign(letters, pop_own_pool);
    arpool_pop_foreign(token, pop_own_pool);
}

FATAL_TEST(a_null_release_is_named, "null cleanup or release") {
    arpool_push();
    arpool_autorelease_foreign(letters, NULL);
}
