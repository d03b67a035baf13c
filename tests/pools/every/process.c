/* Pools through fork, and through jumps out of a dealloc. */
#include "tests/pools/support/fixtures.h"

#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

static void fill_and_pop(void) {
    ARPOOL_SCOPE;
    autorelease_items(10);
}

TEST(parent_and_child_of_fork_each_have_their_own_entries) {
    size_t count = affordable(20000);
    arpool_token pool = arpool_push();
    autorelease_items(count);
    pid_t child = fork();
    int status = 0;
    if (child)
        waitpid(child, &status, 0);
    assert_int_equal(status, 0);

    on_small_thread(fill_and_pop);
    arpool_pop(pool);
    assert_int_equal(deaths, count + 10);
    fill_and_pop();
    if (!child)
        _exit(0);
}

static jmp_buf landing;

/* The library never gets to free an object whose dealloc does not return. */
static void *volatile abandoned[4];

static void abandon(void *self) {
    static size_t count;
    abandoned[count++] = self;
}

static void jump_out(void *self) {
    abandon(self);
    longjmp(landing, 1);
}

static void pop_until_the_jump(arpool_token pool) {
    arpool_autorelease(item_new('a', NULL));
    arpool_autorelease(item_new('j', jump_out));
    arpool_autorelease(item_new('b', NULL));
    if (!setjmp(landing))
        arpool_pop(pool);
}

TEST(a_pop_left_by_longjmp_can_be_repeated) {
    for (int round = 0; round < 2; round++) { /* a thread's first token is special */
        arpool_token pool = arpool_push();
        pop_until_the_jump(pool);
        assert_int_equal(arpool_pending(), 1);
        arpool_pop(pool);
    }
    assert_string_equal(death_order, "bjabja");
}

TEST(an_outer_pop_finishes_one_left_by_longjmp) {
    arpool_token outer = arpool_push();
    pop_until_the_jump(arpool_push());
    fill_and_pop();
    arpool_autorelease(item_new('c', NULL));
    pop_until_the_jump(arpool_push());
    arpool_pop(outer);
    assert_string_equal(death_order, "bjbjaca");
}

static void catch_a_jump(void *unused) {
    (void)unused;
    pop_until_the_jump(arpool_push());
}

TEST(a_jump_may_land_in_another_dealloc) {
    arpool_token outer = arpool_push(), pool = arpool_push();
    arpool_autorelease(item_new('x', NULL));
    arpool_autorelease(item_new('y', catch_a_jump));
    arpool_pop(pool);
    assert_string_equal(death_order, "ybjax");
    arpool_pop(outer);
}

static void jump_and_end(void) {
    pop_until_the_jump(arpool_push());
}

TEST(the_end_of_a_thread_finishes_a_pop_left_by_longjmp) {
    on_small_thread(jump_and_end);
    assert_string_equal(death_order, "bja");
}

static void end_the_thread(void *self) {
    abandon(self);
    pthread_exit(NULL);
}

static void end_in_a_dealloc(void) {
    arpool_token pool = arpool_push();
    arpool_autorelease(item_new('a', NULL));
    arpool_autorelease(item_new('e', end_the_thread));
    arpool_pop(pool);
}

TEST(a_dealloc_may_end_its_thread) {
    on_small_thread(end_in_a_dealloc);
    assert_string_equal(death_order, "ea");
}

static void autorelease_self(void *self) {
    arpool_autorelease(self);
}

TEST(a_dying_object_is_still_kept_out_after_a_jump) {
    ARPOOL_SCOPE;
    pop_until_the_jump(arpool_push());
    arpool_release(item_new(0, autorelease_self));
    assert_int_equal(arpool_pending(), 1);
}
