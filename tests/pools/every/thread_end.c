/* What is drained when a thread or the process ends, and on request. */
#include "tests/pools/support/fixtures.h"

#include <malloc.h>
#include <pthread.h>
#include <unistd.h>

static void autorelease_d(void *unused) {
    (void)unused;
    arpool_push();
    arpool_autorelease(item_new('d', NULL));
}

static void leave_entries_and_pools(void) {
    arpool_autorelease(item_new('a', autorelease_d));
    arpool_push();
    arpool_autorelease(item_new('b', NULL));
    autorelease_items(affordable(9000));
    arpool_push();
    arpool_autorelease(item_new('c', NULL));
}

TEST(a_thread_drains_at_its_end) {
    on_small_thread(leave_entries_and_pools);
    assert_string_equal(death_order, "cbad");
}

static void require_no_growth_with_threads(void) {
    skip_if_sanitized();
    on_small_thread(leave_entries_and_pools);
    size_t before = mallinfo2().uordblks;
    for (int i = 0; i < 5; i++)
        on_small_thread(leave_entries_and_pools);
    assert_int_equal(mallinfo2().uordblks, before);
}

TEST(a_thread_frees_its_storage) {
    require_no_growth_with_threads();
}

TEST(a_thread_frees_its_objects) {
    arpool_use_malloc(); /* where mallinfo can see them */
    require_no_growth_with_threads();
}

TEST(drain_all_leaves_the_thread_as_new) {
    arpool_drain_all();
    arpool_push();
    arpool_drain_all();
    for (int round = 0; round < 2; round++) {
        leave_entries_and_pools();
        arpool_drain_all();
        assert_int_equal(arpool_pending(), 0);
        assert_int_equal(arpool_bytes_held(), 0);
    }
    assert_string_equal(death_order, "cbadcbad");
}

static pthread_key_t key;
static uintptr_t first_active_round;

static void autorelease_in_teardown(void *value) {
    uintptr_t round = (uintptr_t)value;
    if (round >= first_active_round)
        autorelease_items(1);
    if (round < KEY_ROUNDS)
        pthread_setspecific(key, (void *)(round + 1));
}

static void set_key(void) {
    pthread_setspecific(key, (void *)1);
}

TEST(entries_from_any_round_of_key_destructors_are_drained) {
    pthread_key_create(&key, autorelease_in_teardown);
    for (first_active_round = 1; first_active_round <= KEY_ROUNDS; first_active_round++) {
        deaths = 0;
        on_small_thread(set_key);
        assert_int_equal(deaths, KEY_ROUNDS + 1 - first_active_round);
    }
}

static void fail_the_process(void *unused) {
    (void)unused;
    _exit(1);
}

TEST(nothing_drains_at_exit) {
    skip_if_sanitized(); /* a leak checker cannot read every pool's slots */
    arpool_push();
    arpool_autorelease(item_new(0, fail_the_process));
    assert_int_equal(arpool_pending(), 1);
}
