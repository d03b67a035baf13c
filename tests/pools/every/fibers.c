/* Stacks of pools: switched by hand, under real fibers, and moved between threads. */
#include "tests/pools/support/fiber.h"

#include <malloc.h>
#include <pthread.h>

static arpool_token token;

TEST(each_stack_has_its_own_pools) {
    arpool_stack *first = arpool_stack_new(), *second = arpool_stack_new();
    arpool_token own_pool = arpool_push();
    arpool_autorelease(item_new('o', NULL));
    arpool_stack *own = arpool_stack_switch(first);
    assert_int_equal(arpool_pending(), 0);
    arpool_token first_pool = arpool_push();
    arpool_autorelease(item_new('a', NULL));
    assert_ptr_equal(arpool_stack_switch(second), first);
    arpool_autorelease(item_new('b', NULL));
    arpool_push();
    autorelease_items(affordable(5000));
    assert_ptr_equal(arpool_stack_switch(first), second);
    assert_ptr_equal(arpool_stack_switch(first), first);
    arpool_pop(first_pool);
    arpool_stack_switch(NULL);
    assert_ptr_equal(arpool_stack_switch(own), own);
    arpool_stack_free(second);
    assert_string_equal(death_order, "ab");
    arpool_pop(own_pool);
    assert_string_equal(death_order, "abo");
    arpool_stack_free(first);
    arpool_stack_free(NULL);
}

TEST(an_empty_stack_is_small) {
    skip_if_sanitized();
    calls.allocations = 0;
    stack = arpool_stack_new();
    assert_int_equal(calls.allocations, 0); /* calloc is not counted, and there is nothing else */
    assert_true(malloc_usable_size(stack) <= 256);
    arpool_stack_switch(stack);
    assert_int_equal(arpool_bytes_held(), 0);
}

static void end_on_the_stack(void) {
    arpool_autorelease(item_new('o', NULL));
    arpool_stack_switch(stack);
    arpool_push();
    arpool_autorelease(item_new('s', NULL));
}

TEST(a_thread_that_ends_on_a_stack_drains_that_and_its_own) {
    stack = arpool_stack_new();
    on_small_thread(end_on_the_stack);
    assert_string_equal(death_order, "so");
    arpool_stack_free(stack);
}

FATAL_TEST(another_stacks_token, "fiber") {
    arpool_stack_switch(arpool_stack_new());
    token = arpool_push();
    arpool_stack_switch(arpool_stack_new());
    arpool_push();
    arpool_pop(token);
}

static void switch_to_the_stack(void) {
    arpool_stack_switch(stack);
}

FATAL_TEST(a_stack_serves_one_thread_at_a_time, "another thread is using") {
    arpool_stack_switch(stack = arpool_stack_new());
    on_small_thread(switch_to_the_stack);
}

FATAL_TEST(a_threads_own_stack_stays_with_it, "another thread's own") {
    stack = arpool_stack_switch(arpool_stack_new());
    on_small_thread(switch_to_the_stack);
}

FATAL_TEST(a_running_stack_cannot_be_freed, "switch away first") {
    arpool_stack_switch(stack = arpool_stack_new());
    arpool_stack_free(stack);
}

FATAL_TEST(a_threads_own_stack_cannot_be_freed, "a thread's own") {
    arpool_stack_free(arpool_stack_switch(arpool_stack_new()));
}

static bool fiber_done;

static void yield_then_autorelease_self(void *self) {
    yield(NULL);
    arpool_autorelease(self);
}

/* Everything inline, in one function, where a compiler would like to keep a thread's addresses. */
static void wander(void) {
    for (int round = 0; round < 3; round++) {
        ARPOOL_SCOPE;
        for (size_t i = 0, count = affordable(5000); i < count; i++) {
            arpool_autorelease(item_new(0, i % 700 ? NULL : yield_then_autorelease_self));
            if (i % 600 == 0) {
                yield(NULL);
                assert_int_equal(arpool_pending(), i + 1);
            }
        }
        arpool_defer(NULL, yield);
        arpool_autorelease_foreign(&token, yield);
        arpool_release(item_new(0, yield_then_autorelease_self));
    }
    fiber_done = true;
}

static pthread_barrier_t turn_over;

/* Each thread has a pool of its own open, which the fiber must leave alone. */
static void *take_turns(void *is_second) {
    ARPOOL_SCOPE;
    arpool_autorelease(item_new(0, NULL));
    for (bool mine = !is_second, done = false; !done; mine = !mine) {
        if (mine)
            resume();
        pthread_barrier_wait(&turn_over);
        done = fiber_done;
        assert_int_equal(arpool_pending(), 1);
        assert_true(arpool_passes_gate(&token) || arpool_watches_deaths);
        pthread_barrier_wait(&turn_over);
    }
    return NULL;
}

TEST(a_fiber_may_move_between_threads_anywhere) {
    start_fiber(wander);
    stack = arpool_stack_new();
    pthread_t second;
    pthread_barrier_init(&turn_over, NULL, 2);
    pthread_create(&second, NULL, take_turns, "second");
    take_turns(NULL);
    pthread_join(second, NULL);
    assert_int_equal(deaths, 3 * (affordable(5000) + 1) + 2);
    arpool_stack_free(stack);
}

static void yield_in_a_drain(void) {
    ARPOOL_SCOPE;
    arpool_autorelease(item_new('a', NULL));
    arpool_autorelease(item_new('y', yield));
}

TEST(the_stack_of_a_fiber_that_never_goes_on_can_be_freed) {
    start_fiber(yield_in_a_drain);
    stack = arpool_stack_new();
    resume();
    arpool_stack_free(stack);
    assert_string_equal(death_order, "ya");
}

static void must_stay_alive(void *unused) {
    (void)unused;
    fail_msg("released inside its open pool");
}

FATAL_TEST(fibers_that_interleave_without_switching_are_stopped, "Each fiber needs") {
    start_fiber(yield_in_a_drain);
    token = arpool_push();
    resume();
    arpool_pop(token);
    for (int i = 0; i < 2; i++)
        arpool_push();
    for (int i = 0; i < 4; i++)
        arpool_autorelease(item_new(0, must_stay_alive));
    resume();
}
