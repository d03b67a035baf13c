/* How much storage a pool takes, when it allocates, and what happens when there is no more. */
#include "tests/pools/support/fixtures.h"

#include <pthread.h>

/* More than any pool looks back over, so that each entry takes a slot. */
enum { DISTINCT = 8 };

static _Thread_local item *kept[DISTINCT];

static void keep_items(void) {
    for (int i = 0; i < DISTINCT; i++)
        kept[i] = arpool_autorelease(item_new(0, NULL));
}

static void add_entries(size_t count) {
    static _Thread_local size_t turn;
    while (count--)
        arpool_autorelease(arpool_retain(kept[turn++ % DISTINCT]));
}

static void cycle(size_t entries) {
    ARPOOL_SCOPE;
    add_entries(entries);
}

static size_t links_left;

static void autorelease_next_link(void *unused) {
    (void)unused;
    if (--links_left)
        arpool_autorelease(item_new(0, autorelease_next_link));
}

static void drain_millions(void) {
    ARPOOL_SCOPE;
    keep_items();
    cycle(affordable(2000000));

    arpool_token outermost = arpool_push();
    for (size_t i = affordable(2000000); i > 0; i--)
        arpool_push();
    links_left = affordable(100000);
    arpool_autorelease(item_new(0, autorelease_next_link));
    arpool_pop(outermost);
    assert_int_equal(links_left, 0);
    assert_int_equal(arpool_retain_count(kept[0]), 1);
}

TEST(millions_of_entries_and_pools_fit_a_small_stack) {
    on_small_thread(drain_millions);
}

TEST(a_steady_cycle_allocates_and_locks_nothing_at_any_position) {
    skip_if_sanitized();
    arpool_use_malloc(); /* so that the items show that calls are counted */
    calls.allocations = calls.locks = 0;
    ARPOOL_SCOPE;
    keep_items();
    for (size_t position = affordable(9000); position > 0; position--) {
        cycle(3);
        size_t before = calls.allocations;
        cycle(3);
        assert_int_equal(calls.allocations, before);
        add_entries(1);
    }
    assert_true(calls.allocations > DISTINCT);
    assert_int_equal(calls.locks, 0);
}

TEST(storage_is_given_back_after_a_spike) {
    ARPOOL_SCOPE;
    keep_items();
    size_t small = arpool_bytes_held(), spike = affordable(1000000);
    arpool_token pool = arpool_push();
    add_entries(spike);
    assert_true(arpool_bytes_held() >= spike * sizeof(void *));
    arpool_pop(pool);
    assert_true(arpool_bytes_held() - small <= 16 * 1024);
}

/* Something made during the spike outlives it, so malloc cannot just shrink the heap. */
TEST(a_spike_occupies_what_it_reports_and_goes_back_to_the_system) {
    enum { MEGABYTE = 1 << 20 };
    skip_if_sanitized();
    if (ARPOOL_POOL->typical_ns)
        isolated_skip();
    ARPOOL_SCOPE;
    keep_items();
    size_t before = resident_bytes();
    arpool_token pool = arpool_push();
    for (int part = 0; part < 16; part++) {
        add_entries(MEGABYTE / 2);
        assert_true(resident_bytes() - before < 1.15 * arpool_bytes_held() + MEGABYTE);
    }
    void *volatile survivor = malloc(20000);
    arpool_pop(pool);
    assert_true(resident_bytes() < before + 11 * MEGABYTE);
    free(survivor);
}

static void use_no_pool(void) {
    arpool_use_malloc(); /* one call, for the item */
    arpool_release(item_new(0, NULL));
    assert_int_equal(arpool_bytes_held(), 0);
    assert_true(calls.allocations <= 1);
}

TEST(a_thread_that_uses_no_pool_has_no_storage) {
    on_small_thread(use_no_pool);
}

enum { CROWD = 100, FAR_PAST_THE_LIMIT = 10000000 };

static pthread_barrier_t all_full;

static void *fill_and_wait(void *unused) {
    ARPOOL_SCOPE;
    keep_items();
    add_entries(ARPOOL_POOL->typical_ns ? 10 : 5000);
    pthread_barrier_wait(&all_full);
    return unused;
}

static void run_crowd(void) {
    pthread_t threads[CROWD];
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
#ifndef SANITIZED
    pthread_attr_setstacksize(&attributes, 64 * 1024);
#endif
    pthread_barrier_init(&all_full, NULL, CROWD);
    for (int i = 0; i < CROWD; i++)
        assert_int_equal(pthread_create(&threads[i], &attributes, fill_and_wait, NULL), 0);
    for (int i = 0; i < CROWD; i++)
        pthread_join(threads[i], NULL);
    assert_int_equal(deaths, CROWD * DISTINCT);
}

TEST(many_threads_share_nothing) {
    run_crowd();
}

TEST(many_threads_fit_a_small_address_space) {
    limit_address_space(48 << 20);
    run_crowd();
}

FATAL_TEST(running_out_of_storage_stops_the_program, "out of memory") {
    keep_items();
    limit_address_space(64 << 10);
    add_entries(FAR_PAST_THE_LIMIT);
}

FATAL_TEST(running_out_of_objects_stops_the_program, "out of memory") {
    arpool_use_malloc(); /* tests/nursery has the other allocator */
    limit_address_space(64 << 10);
    autorelease_items(FAR_PAST_THE_LIMIT);
}
