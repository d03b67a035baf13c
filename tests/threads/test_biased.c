/* Biased counts, one interleaving at a time: each other thread is joined before the owner goes on.
 */
#include "support.h"

#include <signal.h>

static int deaths;

static int reset(void **state) {
    (void)state;
    deaths = 0;
    return 0;
}

static test_object *biased(void) {
    return test_object_new(ARPOOL_BIASED, &deaths);
}

static void pop_a_pool(void) {
    arpool_pop(arpool_push());
}

static void *retain_it(void *object) {
    return arpool_retain(object);
}

static void the_owner_alone_destroys_at_once(void **state) {
    test_object *object = arpool_retain_by(biased(), 2);
    assert_int_equal(arpool_retain_count(object), 3);
    arpool_release(object);
    arpool_release(object);
    assert_int_equal(deaths, 0);
    arpool_release(object);
    assert_int_equal(deaths, 1);
}

static void another_thread_that_counted_its_own_reference_destroys_at_once(void **state) {
    test_object *object = on_new_thread(retain_it, biased());
    assert_int_equal(arpool_retain_count(object), 2);
    arpool_release(object);
    assert_int_equal(deaths, 0);
    release_elsewhere(object);
    assert_int_equal(deaths, 1);
}

static void a_reference_that_the_owner_counted_waits_for_it(void **state) {
    void (*const settlers[])(void) = {pop_a_pool, arpool_settle, arpool_drain_all};
    for (int i = 0; i < 3; i++) {
        release_elsewhere(biased());
        assert_int_equal(deaths, i);
        settlers[i]();
        assert_int_equal(deaths, i + 1);
    }
}

static void a_disowned_object_dies_at_once_anywhere(void **state) {
    for (int count = 1; count <= 3; count++) {
        test_object *object = arpool_retain(arpool_disown(arpool_retain_by(biased(), count - 1)));
        assert_int_equal(arpool_retain_count(object), count + 1);
        for (int i = 0; i < count; i++)
            release_elsewhere(object);
        assert_int_equal(deaths, count - 1);
        release_elsewhere(object);
        assert_int_equal(deaths, count);
    }
}

static void the_count_is_exact_at_every_stage(void **state) {
    test_object *object = arpool_retain_by(biased(), 3);
    release_elsewhere(object); /* queued */
    assert_int_equal(arpool_retain_count(object), 3);
    release_elsewhere(object); /* the other threads' count is below zero */
    assert_int_equal(arpool_retain_count(object), 2);
    arpool_release(arpool_retain(arpool_disown(object))); /* the owner is now another thread too */
    assert_int_equal(arpool_retain_count(object), 2);
    arpool_settle();
    assert_int_equal(arpool_retain_count(object), 2);
    arpool_release(object);
    release_elsewhere(object);
    assert_int_equal(deaths, 1);
}

static size_t run_length;

static void *autorelease_a_run(void *object) {
    ARPOOL_SCOPE;
    for (size_t i = 0; i < run_length; i++)
        arpool_autorelease(object);
    return NULL;
}

static void runs_may_span_both_counts(void **state) {
    enum { TOTAL = 5 };
    for (size_t by_others = 0; by_others < TOTAL; by_others++)
        for (size_t first_run = 1; first_run < TOTAL; first_run++) {
            deaths = 0;
            test_object *object = arpool_retain_by(biased(), TOTAL - 1 - by_others);
            for (size_t i = 0; i < by_others; i++)
                on_new_thread(retain_it, object);
            run_length = first_run;
            on_new_thread(autorelease_a_run, object);
            assert_int_equal(arpool_retain_count(object), TOTAL - first_run);
            run_length = TOTAL - first_run;
            autorelease_a_run(object);
            assert_int_equal(deaths, 1);
        }
}

static void *make_two_references(void *unused) {
    return arpool_retain(biased());
}

static void an_orphan_dies_at_once(void **state) {
    test_object *object = on_new_thread(make_two_references, NULL);
    arpool_release(object);
    assert_int_equal(arpool_retain_count(object), 1);
    arpool_release(object);
    assert_int_equal(deaths, 1);
}

static void leave_work_behind(test_object *self) {
    arpool_autorelease(biased());
    release_elsewhere(biased());
}

static void *end_with_remote_releases(void *unused) {
    test_object *object = biased();
    object->on_dealloc = leave_work_behind;
    release_elsewhere(object);
    return NULL;
}

static void an_ending_owner_settles_all_that_its_deallocs_make(void **state) {
    on_new_thread(end_with_remote_releases, NULL);
    assert_int_equal(deaths, 3);
}

static void an_owner_that_never_settles_piles_nothing_up(void **state) {
    for (int i = 0; i < 20; i++)
        release_elsewhere(biased());
    assert_int_equal(deaths, 19);
    arpool_settle();
    assert_int_equal(deaths, 20);
}

enum { CHAIN = 300 };
static test_object *chain[CHAIN];

static void queue_the_next_and_pop(test_object *self) {
    static int depth;
    REQUIRE(++depth < 64);
    if (deaths < CHAIN)
        release_elsewhere(chain[deaths]);
    pop_a_pool();
    arpool_settle();
    depth--;
}

static void steady_remote_releases_do_not_nest_deallocs_deeply(void **state) {
    for (int i = 0; i < CHAIN; i++)
        (chain[i] = biased())->on_dealloc = queue_the_next_and_pop;
    release_elsewhere(chain[0]);
    for (int i = 0; i < CHAIN; i++)
        pop_a_pool();
    assert_int_equal(deaths, CHAIN);
}

static void end_the_thread(test_object *self) {
    chain[0] = self; /* its own memory is never freed, so keep it reachable */
    pthread_exit(NULL);
}

static void *be_ended_while_settling(void *unused) {
    test_object *objects[] = {biased(), biased(), biased()};
    objects[1]->on_dealloc = end_the_thread;
    for (int i = 0; i < 3; i++)
        release_elsewhere(objects[i]);
    pop_a_pool();
    return NULL;
}

static void a_dealloc_that_never_returns_loses_no_other_object(void **state) {
    on_new_thread(be_ended_while_settling, NULL);
    assert_int_equal(deaths, 3);
}

static void release_in_child(void *object) {
    arpool_release(object);
    REQUIRE(deaths == 1);
}

static void *fork_as_other_thread(void *object) {
    REQUIRE(signal_in_child(release_in_child, object) == 0);
    return NULL;
}

static void an_owner_that_a_fork_left_out_counts_as_ended(void **state) {
    test_object *object = biased();
    on_new_thread(fork_as_other_thread, object);
    arpool_release(object);
    assert_int_equal(deaths, 1);
}

static void over_release(void *object) {
    signal(SIGABRT, SIG_DFL);
    close(STDERR_FILENO);
    run_length = arpool_retain_count(object) + 1;
    autorelease_a_run(object);
}

static void require_no_side_record(test_object *self) {
    REQUIRE(!arpool_has_side_record(&self->base));
}

static void a_run_of_all_the_owners_references_needs_no_merge(void **state) {
    test_object *object = biased();
    object->on_dealloc = require_no_side_record;
    arpool_token pool = arpool_push();
    arpool_autorelease(arpool_autorelease(arpool_retain(object)));
    arpool_pop(pool);
    assert_int_equal(deaths, 1);
}

static void a_run_longer_than_the_count_stops_the_program(void **state) {
    test_object *object = biased();
    int signal = signal_in_child(over_release, object);
    arpool_release(object);
    assert_int_equal(signal, SIGABRT);
}

static void so_does_one_longer_than_a_merged_count(void **state) {
    test_object *object = arpool_disown(arpool_retain(biased()));
    assert_int_equal(signal_in_child(over_release, object), SIGABRT);
    arpool_release(object);
    arpool_release(object);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(the_owner_alone_destroys_at_once, reset),
        cmocka_unit_test_setup(another_thread_that_counted_its_own_reference_destroys_at_once,
                               reset),
        cmocka_unit_test_setup(a_reference_that_the_owner_counted_waits_for_it, reset),
        cmocka_unit_test_setup(a_disowned_object_dies_at_once_anywhere, reset),
        cmocka_unit_test_setup(the_count_is_exact_at_every_stage, reset),
        cmocka_unit_test_setup(runs_may_span_both_counts, reset),
        cmocka_unit_test_setup(an_orphan_dies_at_once, reset),
        cmocka_unit_test_setup(an_ending_owner_settles_all_that_its_deallocs_make, reset),
        cmocka_unit_test_setup(an_owner_that_never_settles_piles_nothing_up, reset),
        cmocka_unit_test_setup(steady_remote_releases_do_not_nest_deallocs_deeply, reset),
        cmocka_unit_test_setup(a_dealloc_that_never_returns_loses_no_other_object, reset),
        cmocka_unit_test_setup(an_owner_that_a_fork_left_out_counts_as_ended, reset),
        cmocka_unit_test_setup(a_run_of_all_the_owners_references_needs_no_merge, reset),
        cmocka_unit_test_setup(a_run_longer_than_the_count_stops_the_program, reset),
        cmocka_unit_test_setup(so_does_one_longer_than_a_merged_count, reset),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
