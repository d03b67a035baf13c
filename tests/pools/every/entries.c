/* What can go into a pool, and what the library says about it. */
#include "tests/pools/support/fixtures.h"

TEST(null_and_tagged_pointers_pass_through) {
    void *const pointers[] = {NULL, (void *)1, (void *)0x1235, (void *)UINTPTR_MAX};
    arpool_token pool = arpool_push();
    for (int round = 0; round < 2; round++) { /* before and after the thread's first entry */
        for (size_t i = 0; i < sizeof pointers / sizeof *pointers; i++) {
            assert_ptr_equal(arpool_retain(pointers[i]), pointers[i]);
            assert_ptr_equal(arpool_autorelease(pointers[i]), pointers[i]);
            assert_ptr_equal(arpool_retain_returned(arpool_autorelease_return(pointers[i])),
                             pointers[i]);
            arpool_release(pointers[i]);
        }
        assert_int_equal(arpool_pending(), round);
        autorelease_items(1);
    }
    arpool_pop(pool);
    assert_int_equal(deaths, 2);
}

TEST(autorelease_all_is_autorelease_on_each) {
    static void *objects[5000];
    size_t count = affordable(5000);
    arpool_token pool = arpool_push();
    autorelease_items(1);
    for (size_t i = 0; i < count; i++)
        objects[i] = item_new(i == 0 ? 'a' : i == count - 1 ? 'z' : 0, NULL);
    arpool_autorelease_all(objects, count);
    assert_int_equal(arpool_pending(), 1 + count);
    arpool_pop(pool);
    assert_int_equal(deaths, 1 + count);
    assert_string_equal(death_order, "za");
}

TEST(autorelease_all_skips_null_and_tagged_pointers_anywhere) {
    enum { COUNT = 19 };
    for (size_t odd_one = 0; odd_one < 2 * COUNT; odd_one++) {
        ARPOOL_SCOPE;
        void *objects[COUNT];
        for (size_t i = 0; i < COUNT; i++)
            objects[i] = i == odd_one / 2 ? (void *)(odd_one % 2 * 0x1235) : item_new(0, NULL);
        arpool_autorelease_all(objects, COUNT);
        assert_int_equal(arpool_pending(), COUNT - 1);
    }
    assert_int_equal(deaths, 2 * COUNT * (COUNT - 1));
}

static void meddle_with_self(void *self) {
    void *selves[32];
    for (size_t i = 0; i < 32; i++)
        selves[i] = self;
    arpool_autorelease_all(selves, 32);
    arpool_release(arpool_retain(self));
    arpool_release(self);
    arpool_autorelease(arpool_retain(self));
    arpool_autorelease_return(self);
    ARPOOL_SCOPE;
    arpool_autorelease(self);
}

TEST(an_object_may_count_itself_in_its_dealloc) {
    arpool_token pool = arpool_push();
    arpool_autorelease(item_new('a', meddle_with_self));
    arpool_release(item_new('b', meddle_with_self));
    assert_int_equal(arpool_pending(), 1);
    arpool_pop(pool);
    assert_string_equal(death_order, "ba");
}

static void count_down(void *counter) {
    assert_int_equal((uintptr_t)counter, --deaths);
}

TEST(defer_takes_any_pointer_at_any_position) {
    size_t count = deaths = affordable(5000);
    arpool_token pool = arpool_push();
    for (uintptr_t i = 0; i < count; i++)
        assert_ptr_equal(arpool_defer((void *)i, count_down), (void *)i);
    assert_int_equal(arpool_pending(), count);
    arpool_pop(pool);
    assert_int_equal(deaths, 0);
}

static void release(void *object) {
    arpool_release(object);
}

static void defer_another(void *object) {
    arpool_defer(object, release);
}

TEST(cleanups_and_releases_keep_one_order) {
    arpool_token pool = arpool_push();
    arpool_autorelease(item_new('a', NULL));
    arpool_defer(item_new('b', NULL), defer_another);
    arpool_autorelease(item_new('c', NULL));
    arpool_defer(item_new('d', NULL), release);
    arpool_pop(pool);
    assert_string_equal(death_order, "dcba");
}

static size_t leave_scopes_every_way(void) {
    for (size_t turn = 0;; turn++) {
        assert_int_equal(deaths, turn);
        ARPOOL_SCOPE;
        autorelease_items(1);
        if (turn == 0)
            continue;
        if (turn == 2)
            break;
    }
    {
        ARPOOL_SCOPE;
        ARPOOL_SCOPE;
        autorelease_items(1);
        goto outside;
    }
outside:;
    ARPOOL_SCOPE;
    autorelease_items(1);
    return deaths;
}

TEST(a_scope_ends_however_its_block_is_left) {
    assert_int_equal(leave_scopes_every_way(), 4);
    assert_int_equal(deaths, 5);
}

TEST(every_kind_of_count_is_released_once_an_entry) {
    static const arpool_class bare = {.name = "bare", .size = sizeof(arpool_object)};
    for (arpool_counting kind = ARPOOL_ATOMIC; kind <= ARPOOL_BIASED; kind++) {
        void *object = arpool_retain_by(arpool_new_counted(&bare, kind), 7);
        arpool_token outer = arpool_push();
        arpool_autorelease(arpool_autorelease(arpool_autorelease(object)));
        arpool_token inner = arpool_push();
        for (int i = 0; i < 5; i++)
            arpool_autorelease(object);
        arpool_pop(inner);
        assert_int_equal(arpool_retain_count(object), 3);
        arpool_pop(outer);
    }
}

TEST(print_lists_pages_boundaries_and_objects) {
    assert_non_null(strstr(printed(), " 0 releases pending"));
    ARPOOL_SCOPE;
    assert_int_equal(occurrences(printed(), "POOL"), 1);
    item *twice = arpool_autorelease(item_new(0, NULL));
    arpool_push();
    arpool_autorelease(arpool_retain(twice));
    void *memory = arpool_defer(malloc(1), free);

    char line[80];
    const char *text = printed();
    assert_non_null(strstr(text, " 3 releases pending"));
    assert_int_equal(occurrences(text, "PAGE (hot) (cold)"), 1);
    assert_int_equal(occurrences(text, "POOL"), 2);
    snprintf(line, sizeof line, "%p  item  count 2\n", (void *)twice);
    assert_int_equal(occurrences(text, line), 2);
    snprintf(line, sizeof line, "%p  cleanup free\n", memory);
    assert_int_equal(occurrences(text, line), 1);

    for (size_t first_page = arpool_bytes_held(); arpool_bytes_held() == first_page;)
        autorelease_items(1);
    assert_int_equal(occurrences(printed(), "PAGE (full) (cold)\n"), 1);
    assert_int_equal(occurrences(printed(), "PAGE (hot)\n"), 1);
}

TEST(an_unknown_setting_is_refused) {
    assert_non_null(arpool_configure("colour", 1));
}

FATAL_TEST(a_null_cleanup_is_named, "null cleanup") {
    ARPOOL_SCOPE;
    autorelease_items(1); /* a thread's first entry takes the slow path */
    arpool_defer(&deaths, NULL);
}
