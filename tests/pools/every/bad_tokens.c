/* Each bad pop stops the program, says which kind it was, and releases nothing first. One made by a
 * dealloc stops it when that dealloc returns. */
#include "tests/pools/support/fixtures.h"

static arpool_token token;

static void speak_up(void *unused) {
    (void)unused;
    fputs("an object was released\n", stderr);
}

static void pop_with_entries_pending(void) {
    arpool_autorelease(item_new(0, speak_up));
    arpool_autorelease(item_new(0, speak_up));
    arpool_pop(token);
}

static void open_a_pool_with_entries(size_t count) {
    arpool_push();
    autorelease_items(count);
}

FATAL_TEST(an_empty_first_pool_popped_twice, "already popped") {
    arpool_pop(token = arpool_push());
    arpool_pop(token);
}

FATAL_TEST(a_first_pool_popped_twice, "already popped") {
    token = arpool_push();
    autorelease_items(1);
    arpool_pop(token);
    pop_with_entries_pending();
}

FATAL_TEST(a_token_whose_slot_holds_an_object, "already popped") {
    open_a_pool_with_entries(1);
    arpool_pop(token = arpool_push());
    pop_with_entries_pending();
}

FATAL_TEST(a_token_whose_storage_was_freed, "already popped") {
    arpool_token outer = arpool_push();
    autorelease_items(affordable(20000));
    token = arpool_push();
    arpool_pop(outer);
    arpool_push();
    pop_with_entries_pending();
}

FATAL_TEST(a_token_from_before_drain_all, "already popped") {
    open_a_pool_with_entries(1);
    token = arpool_push();
    arpool_drain_all();
    arpool_pop(token);
}

FATAL_TEST(a_token_whose_slot_a_newer_pool_holds, "already popped") {
    if (!(ARPOOL_POOL->promises & ARPOOL_PROMISE_STALE_TOKENS))
        isolated_skip();
    open_a_pool_with_entries(1);
    arpool_pop(token = arpool_push());
    arpool_push();
    pop_with_entries_pending();
}

static void pop_inside_own_pool(void) {
    arpool_push();
    pop_with_entries_pending();
}

FATAL_TEST(another_threads_first_token, "another thread") {
    token = arpool_push();
    on_small_thread(pop_inside_own_pool);
}

FATAL_TEST(another_threads_deep_token, "another thread") {
    open_a_pool_with_entries(affordable(20000));
    token = arpool_push();
    on_small_thread(pop_inside_own_pool);
}

static void pop_alone(void) {
    arpool_pop(token);
}

FATAL_TEST(another_threads_token_on_a_thread_with_no_pool, "another thread") {
    open_a_pool_with_entries(1);
    token = arpool_push();
    on_small_thread(pop_alone);
}

static void push_and_end(void) {
    open_a_pool_with_entries(1);
    token = arpool_push();
}

FATAL_TEST(the_token_of_a_thread_that_has_ended, "thread") {
    open_a_pool_with_entries(1);
    on_small_thread(push_and_end);
    pop_with_entries_pending();
}

FATAL_TEST(null_with_no_pool, "invented") {
    arpool_pop(NULL);
}

FATAL_TEST(a_small_number_with_no_pool, "invented") {
    arpool_pop((void *)3);
}

FATAL_TEST(an_object_made_between_pages_that_were_freed, "invented") {
    arpool_token pool = arpool_push();
    autorelease_items(affordable(10000));
    token = item_new(0, NULL);
    autorelease_items(affordable(10000));
    arpool_pop(pool);
    pop_inside_own_pool();
}

FATAL_TEST(null_inside_a_pool, "invented") {
    pop_inside_own_pool();
}

FATAL_TEST(an_unmapped_address, "invented") {
    token = (void *)0xdead0000;
    pop_inside_own_pool();
}

FATAL_TEST(the_address_of_a_variable, "invented") {
    token = &token;
    pop_inside_own_pool();
}

FATAL_TEST(a_good_token_plus_one, "invented") {
    open_a_pool_with_entries(1);
    token = (char *)arpool_push() + 1;
    pop_with_entries_pending();
}

/* What it leaves behind looks like the pools that it ended, but is not the drain's to release. */
static void replace_the_pools(void) {
    for (int i = 0; i < 2; i++)
        arpool_push();
    for (int i = 0; i < 4; i++)
        arpool_autorelease(item_new(0, speak_up));
}

static void pop_from_dealloc(void *unused) {
    (void)unused;
    arpool_pop(token);
    replace_the_pools();
}

static void drain_a_meddler(arpool_token pool, void (*meddle)(void *)) {
    autorelease_items(1);
    arpool_autorelease(item_new(0, meddle));
    arpool_pop(pool);
}

FATAL_TEST(a_dealloc_pops_a_pool_outside, "a dealloc popped") {
    token = arpool_push();
    drain_a_meddler(arpool_push(), pop_from_dealloc);
}

FATAL_TEST(a_dealloc_pops_the_pool_being_drained, "a dealloc popped") {
    open_a_pool_with_entries(1);
    drain_a_meddler(token = arpool_push(), pop_from_dealloc);
}

FATAL_TEST(a_dealloc_pops_the_first_pool_being_drained, "a dealloc popped") {
    drain_a_meddler(token = arpool_push(), pop_from_dealloc);
}

static void drain_all_from_dealloc(void *unused) {
    (void)unused;
    arpool_drain_all();
    replace_the_pools();
}

FATAL_TEST(a_dealloc_drains_everything, "a dealloc popped") {
    drain_a_meddler(arpool_push(), drain_all_from_dealloc);
}

FATAL_TEST(a_cleanup_pops_a_pool_outside, "a dealloc popped") {
    token = arpool_push();
    ARPOOL_SCOPE;
    arpool_defer(NULL, pop_from_dealloc);
}
