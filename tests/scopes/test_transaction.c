#include "tests/support/tracked.h"

#include <arpool/transaction.h>

#include <pthread.h>

static arpool_layer *layer;

static int x_of(const arpool_layer *subject) {
    return (int)arpool_layer_get(subject, ARPOOL_LAYER_X);
}

static int make_layer(void **state) {
    layer = arpool_layer_new();
    return 0;
}

/* Fails unless every transaction has let go of it. */
static int free_layer(void **state) {
    size_t count = arpool_retain_count(layer);
    arpool_release(layer);
    return count != 1;
}

static void the_outermost_commit_shows_the_last_values(void **state) {
    arpool_transaction_begin();
    arpool_layer_set(layer, ARPOOL_LAYER_X, 1);
    arpool_layer_set(layer, ARPOOL_LAYER_OPACITY, 0.5);
    arpool_transaction_begin();
    arpool_layer_set(layer, ARPOOL_LAYER_X, 2);
    arpool_transaction_commit();
    arpool_transaction_flush();
    assert_int_equal(x_of(layer), 0);
    assert_int_equal(arpool_retain_count(layer), 2);
    arpool_transaction_commit();
    assert_int_equal(x_of(layer), 2);
    assert_true(arpool_layer_get(layer, ARPOOL_LAYER_OPACITY) == 0.5);
    assert_true(arpool_layer_get(layer, ARPOOL_LAYER_Y) == 0);
}

static void an_implicit_transaction_encloses_explicit_ones(void **state) {
    arpool_layer_set(layer, ARPOOL_LAYER_X, 1);
    arpool_transaction_begin();
    arpool_layer_set(layer, ARPOOL_LAYER_X, 2);
    arpool_transaction_flush();
    arpool_transaction_commit();
    assert_int_equal(x_of(layer), 0);
    arpool_transaction_flush();
    assert_int_equal(x_of(layer), 2);
}

static void add_x_to_layer(void *self) {
    arpool_layer_set(self, ARPOOL_LAYER_X, -1);
    arpool_layer_set(layer, ARPOOL_LAYER_X, x_of(layer) + x_of(self));
    arpool_transaction_flush();
}

static void layers_live_until_the_commit_and_may_change_others_as_they_die(void **state) {
    static const arpool_class adder = {
        .name = "adder", .size = sizeof(arpool_layer), .dealloc = add_x_to_layer};
    enum { MANY = 5000 };
    arpool_transaction_begin();
    for (int i = 0; i < MANY; i++) {
        arpool_layer *doomed = arpool_new(&adder);
        arpool_layer_set(doomed, ARPOOL_LAYER_X, 2);
        arpool_release(doomed);
    }
    arpool_layer_set(layer, ARPOOL_LAYER_X, 1);
    assert_int_equal(x_of(layer), 0);
    arpool_transaction_commit();
    assert_int_equal(x_of(layer), 1 + 2 * MANY);
}

static void *set_x_and_leave_it_open(void *unused) {
    arpool_transaction_begin();
    arpool_layer_set(layer, ARPOOL_LAYER_X, 7);
    return NULL;
}

static void each_thread_has_its_own_and_commits_as_it_ends(void **state) {
    arpool_transaction_begin();
    arpool_layer_set(layer, ARPOOL_LAYER_X, 1);
    arpool_layer_set(layer, ARPOOL_LAYER_Y, 1);
    pthread_t other;
    assert_int_equal(pthread_create(&other, NULL, set_x_and_leave_it_open, NULL), 0);
    pthread_join(other, NULL);
    assert_int_equal(x_of(layer), 7);
    assert_true(arpool_layer_get(layer, ARPOOL_LAYER_Y) == 0);
    arpool_layer_set(layer, ARPOOL_LAYER_X, 3);
    arpool_transaction_commit();
    assert_int_equal(x_of(layer), 3);
    assert_true(arpool_layer_get(layer, ARPOOL_LAYER_Y) == 1);
}

#define WITH_LAYER(test) cmocka_unit_test_setup_teardown(test, make_layer, free_layer)

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_LAYER(the_outermost_commit_shows_the_last_values),
        WITH_LAYER(an_implicit_transaction_encloses_explicit_ones),
        WITH_LAYER(layers_live_until_the_commit_and_may_change_others_as_they_die),
        WITH_LAYER(each_thread_has_its_own_and_commits_as_it_ends),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
