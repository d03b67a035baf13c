#include "tests/support/tracked.h"

#include <arpool/transaction.h>
#include <arpool/uv.h>

static uv_loop_t loop;
static uv_timer_t timer;
static arpool_layer *layer;
static int turns;

static int open_loop(void **state) {
    turns = 0;
    layer = arpool_layer_new();
    return uv_loop_init(&loop) || uv_timer_init(&loop, &timer);
}

static void close_handle(uv_handle_t *handle, void *unused) {
    uv_close(handle, NULL);
}

/* With plain libuv, which fails if we left anything on the loop. */
static int close_loop(void **state) {
    arpool_release(layer);
    uv_walk(&loop, close_handle, NULL);
    return uv_run(&loop, UV_RUN_DEFAULT) || uv_loop_close(&loop) || tracked_alive;
}

static void tick(uv_timer_t *handle) {
    assert_int_equal(tracked_alive, 0);
    assert_int_equal(arpool_layer_get(layer, ARPOOL_LAYER_X), turns);
    arpool_autorelease(tracked_new(NULL));
    arpool_layer_set(layer, ARPOOL_LAYER_X, ++turns);
    if (turns == 3)
        uv_timer_stop(handle);
}

static void each_turn_commits_and_drains_but_spares_outer_pools(void **state) {
    ARPOOL_SCOPE;
    arpool_autorelease(arpool_retain(layer));
    uv_timer_start(&timer, tick, 0, 5);
    assert_int_equal(arpool_uv_run(&loop, UV_RUN_DEFAULT), 0);
    assert_int_equal(arpool_layer_get(layer, ARPOOL_LAYER_X), 3);
    assert_int_equal(arpool_pending(), 1);
}

static void prepare(uv_prepare_t *handle) {
    arpool_autorelease(tracked_new(NULL));
}

static void check_after_sleep(uv_check_t *handle) {
    static uv_prepare_t started_later;
    assert_int_equal(tracked_alive, 0);
    if (++turns == 1) {
        uv_prepare_init(&loop, &started_later);
        uv_prepare_start(&started_later, prepare);
    } else if (turns == 3) {
        arpool_autorelease(tracked_new(NULL));
        uv_stop(&loop);
    }
}

static void do_nothing(uv_timer_t *handle) {}

static void the_drain_follows_every_prepare_handle(void **state) {
    static uv_prepare_t started_before;
    static uv_check_t check;
    uv_prepare_init(&loop, &started_before);
    uv_prepare_start(&started_before, prepare);
    uv_check_init(&loop, &check);
    uv_check_start(&check, check_after_sleep);
    uv_timer_start(&timer, do_nothing, 1, 1);
    assert_int_not_equal(arpool_uv_run(&loop, UV_RUN_DEFAULT), 0);
    assert_int_equal(turns, 3);
    assert_int_equal(tracked_alive, 0);
}

static void count_handle(uv_handle_t *handle, void *count) {
    ++*(int *)count;
}

static void count_handles(uv_timer_t *handle) {
    uv_walk(&loop, count_handle, &turns);
}

static void running_once_sleeps_and_shows_only_the_programs_handles(void **state) {
    for (int run = 1; run <= 2; run++) {
        uv_timer_start(&timer, count_handles, 5, 0);
        assert_int_equal(arpool_uv_run(&loop, UV_RUN_ONCE), 0);
        assert_int_equal(turns, run);
    }
}

static void expect_commit_then_change_again(tracked *self) {
    assert_int_equal(arpool_layer_get(layer, ARPOOL_LAYER_X), 1);
    arpool_layer_set(layer, ARPOOL_LAYER_X, 2);
}

static void change_and_autorelease(uv_timer_t *handle) {
    arpool_autorelease(tracked_new(expect_commit_then_change_again));
    arpool_layer_set(layer, ARPOOL_LAYER_X, 1);
}

static void the_commit_comes_before_the_drain_and_misses_no_change(void **state) {
    uv_timer_start(&timer, change_and_autorelease, 5, 0);
    arpool_uv_run(&loop, UV_RUN_ONCE);
    assert_int_equal(arpool_layer_get(layer, ARPOOL_LAYER_X), 2);
}

static void count_close(uv_handle_t *handle) {
    turns++;
}

static void close_timer(tracked *self) {
    uv_close((uv_handle_t *)&timer, count_close);
}

static void autorelease_timers_owner(uv_handle_t *handle) {
    arpool_autorelease(tracked_new(close_timer));
}

static void the_last_drain_may_close_a_handle(void **state) {
    uv_idle_t idle;
    uv_idle_init(&loop, &idle);
    uv_close((uv_handle_t *)&idle, autorelease_timers_owner);
    assert_int_equal(arpool_uv_run(&loop, UV_RUN_DEFAULT), 0);
    assert_int_equal(turns, 1);
}

#define WITH_LOOP(test) cmocka_unit_test_setup_teardown(test, open_loop, close_loop)

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_LOOP(each_turn_commits_and_drains_but_spares_outer_pools),
        WITH_LOOP(the_drain_follows_every_prepare_handle),
        WITH_LOOP(running_once_sleeps_and_shows_only_the_programs_handles),
        WITH_LOOP(the_commit_comes_before_the_drain_and_misses_no_change),
        WITH_LOOP(the_last_drain_may_close_a_handle),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
