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

/* Newer libuv can wake a moment early. A loop that never slept would need far more runs. */
static void run_once_until_the_timer(void) {
    for (int runs = 1; arpool_uv_run(&loop, UV_RUN_ONCE); runs++)
        assert_true(runs < 4);
}

static void running_once_sleeps_and_shows_only_the_programs_handles(void **state) {
    for (int run = 1; run <= 2; run++) {
        uv_timer_start(&timer, count_handles, 5, 0);
        run_once_until_the_timer();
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
    run_once_until_the_timer();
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

static void start_timer(tracked *self) {
    uv_timer_start(&timer, count_handles, 1, 0);
}

static void stop_and_leave_work(void) {
    arpool_autorelease(tracked_new(start_timer));
    uv_stop(&loop);
}

static void stop_in_a_timer(uv_timer_t *handle) {
    stop_and_leave_work();
}

static void stop_in_a_close(uv_handle_t *handle) {
    stop_and_leave_work();
}

static void a_stop_holds_though_the_last_drain_revives_the_loop(void **state) {
    uv_idle_t idle;
    uv_idle_init(&loop, &idle);
    uv_close((uv_handle_t *)&idle, stop_in_a_close);
    assert_int_not_equal(arpool_uv_run(&loop, UV_RUN_DEFAULT), 0);
    uv_timer_start(&timer, stop_in_a_timer, 2, 0);
    assert_int_not_equal(arpool_uv_run(&loop, UV_RUN_DEFAULT), 0);
    assert_int_equal(turns, 0);
}

static void stop_while_polling(uv_async_t *handle) {
    uv_unref((uv_handle_t *)handle);
    stop_and_leave_work();
}

static void so_does_one_made_while_polling(void **state) {
    static uv_async_t async;
    uv_async_init(&loop, &async, stop_while_polling);
    uv_async_send(&async);
    assert_int_not_equal(arpool_uv_run(&loop, UV_RUN_DEFAULT), 0);
    assert_int_equal(turns, 0);
}

static void take_a_while(tracked *self) {
    uv_sleep(20);
}

static void autorelease_a_slow_one(uv_prepare_t *handle) {
    arpool_autorelease(tracked_new(take_a_while));
    uv_prepare_stop(handle);
    uv_timer_start(&timer, do_nothing, 10, 0);
}

static void a_timer_that_fell_due_in_a_drain_is_not_slept_for(void **state) {
    static uv_prepare_t prepare;
    uv_prepare_init(&loop, &prepare);
    uv_prepare_start(&prepare, autorelease_a_slow_one);
    uv_loop_configure(&loop, UV_METRICS_IDLE_TIME);
    arpool_uv_run(&loop, UV_RUN_DEFAULT);
    assert_int_equal(uv_metrics_idle_time(&loop), 0);
}

static void begin_and_never_commit(uv_timer_t *handle) {
    assert_int_equal(arpool_layer_get(layer, ARPOOL_LAYER_X), turns);
    arpool_transaction_begin();
    arpool_layer_set(layer, ARPOOL_LAYER_X, ++turns);
    if (turns == 3)
        uv_timer_stop(handle);
}

static void a_turn_commits_its_own_transactions_and_no_outer_one(void **state) {
    uv_timer_start(&timer, begin_and_never_commit, 0, 5);
    arpool_uv_run(&loop, UV_RUN_DEFAULT);
    assert_int_equal(arpool_layer_get(layer, ARPOOL_LAYER_X), 3);

    arpool_transaction_begin();
    uv_timer_start(&timer, begin_and_never_commit, 0, 0);
    arpool_uv_run(&loop, UV_RUN_DEFAULT);
    assert_int_equal(arpool_layer_get(layer, ARPOOL_LAYER_X), 3);
    arpool_transaction_commit();
    assert_int_equal(arpool_layer_get(layer, ARPOOL_LAYER_X), 4);
}

static uv_async_t died;

static void wake_the_loop(void *self) {
    uv_async_send(&died);
}

static void end_the_loop(uv_async_t *handle) {
    turns++;
    uv_stop(&loop);
}

static void release_later(void *object) {
    uv_sleep(20);
    arpool_release(object);
}

static void a_sleeping_loop_holds_back_no_biased_object(void **state) {
    static const arpool_class waker = {.size = sizeof(arpool_object), .dealloc = wake_the_loop};
    uv_thread_t other;
    uv_async_init(&loop, &died, end_the_loop);
    uv_thread_create(&other, release_later, arpool_new_counted(&waker, ARPOOL_BIASED));
    uv_timer_start(&timer, stop_in_a_timer, 10000, 0);
    arpool_uv_run(&loop, UV_RUN_DEFAULT);
    uv_thread_join(&other);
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
        WITH_LOOP(a_stop_holds_though_the_last_drain_revives_the_loop),
        WITH_LOOP(so_does_one_made_while_polling),
        WITH_LOOP(a_timer_that_fell_due_in_a_drain_is_not_slept_for),
        WITH_LOOP(a_turn_commits_its_own_transactions_and_no_outer_one),
        WITH_LOOP(a_sleeping_loop_holds_back_no_biased_object),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
