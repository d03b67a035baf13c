/* The worker queue, and enumeration. Workers only count faults: cmocka asserts on one thread. */
#include "tests/support/tracked.h"

#include <arpool/enumerate.h>
#include <arpool/queue.h>
#include <arpool/transaction.h>

#include <errno.h>
#include <pthread.h>

static arpool_queue *queue;
static atomic_int faults, jobs_run;

static void run_in_turn(void *position) {
    faults += (intptr_t)position != jobs_run++ || tracked_alive != 0;
    arpool_autorelease(tracked_new(NULL));
}

static void destroy_in_the_same_pool(void *position) {
    faults += tracked_alive != 1;
    arpool_autorelease(tracked_new(NULL));
}

static void one_worker_keeps_order_and_drains_after_each_job(void **state) {
    enum { JOBS = 3000 };
    queue = arpool_queue_new(1);
    jobs_run = 0;
    for (intptr_t i = 0; i < JOBS; i++)
        arpool_queue_submit(queue, run_in_turn, (void *)i, destroy_in_the_same_pool);
    arpool_queue_wait(queue);
    assert_int_equal(jobs_run, JOBS);
    assert_int_equal(tracked_alive, 0);
    assert_int_equal(faults, 0);
    arpool_queue_free(queue);
}

static void split(void *levels) {
    jobs_run++;
    arpool_autorelease(tracked_new(NULL));
    for (int i = 0; levels && i < 2; i++)
        arpool_queue_submit(queue, split, (void *)((intptr_t)levels - 1), NULL);
}

static void free_waits_for_jobs_that_jobs_submit(void **state) {
    queue = arpool_queue_new(4);
    jobs_run = 0;
    arpool_queue_submit(queue, split, (void *)10, NULL);
    arpool_queue_free(queue);
    assert_int_equal(jobs_run, 2047);
    assert_int_equal(tracked_alive, 0);
}

static void barrier_wait(void *barrier) {
    jobs_run++;
    pthread_barrier_wait(barrier);
}

static void workers_run_at_once(void **state) {
    pthread_barrier_t barrier;
    pthread_barrier_init(&barrier, NULL, 3);
    queue = arpool_queue_new(3);
    jobs_run = 0;
    for (int i = 0; i < 3; i++)
        arpool_queue_submit(queue, barrier_wait, &barrier, NULL);
    arpool_queue_free(queue);
    assert_int_equal(jobs_run, 3);
}

static void move_layer(void *layer) {
    arpool_layer_set(layer, ARPOOL_LAYER_X, 1);
}

static void a_job_commits_its_implicit_transaction(void **state) {
    arpool_layer *layer = arpool_layer_new();
    queue = arpool_queue_new(1);
    arpool_queue_submit(queue, move_layer, layer, arpool_release);
    arpool_queue_submit(queue, move_layer, layer = arpool_layer_new(), NULL);
    arpool_queue_wait(queue);
    assert_true(arpool_layer_get(layer, ARPOOL_LAYER_X) == 1);
    arpool_queue_free(queue);
    arpool_release(layer);
}

static atomic_int threads_started, threads_ended;

static void count_start(void) {
    threads_started++;
}

static void count_end(void) {
    threads_ended++;
}

static void a_plugin_gets_its_thread_hooks(void **state) {
    arpool_plugin plugin = {.push = ARPOOL_POOL->push,
                            .pop = ARPOOL_POOL->pop,
                            .thread_start = count_start,
                            .thread_end = count_end};
    queue = arpool_queue_new_with(&plugin, 3);
    arpool_queue_submit(queue, split, NULL, NULL);
    arpool_queue_free(queue);
    assert_int_equal(threads_started, 3);
    assert_int_equal(threads_ended, 3);
    assert_int_equal(tracked_alive, 0);
}

static void a_queue_needs_a_worker(void **state) {
    assert_null(arpool_queue_new(0));
    assert_int_equal(errno, EINVAL);
}

static bool sum_until_negative(void *element, size_t index, void *sum) {
    assert_int_equal(tracked_alive, 0);
    arpool_autorelease(tracked_new(NULL));
    *(int *)sum += *(short *)element * (int)index;
    return *(short *)element >= 0;
}

static void enumeration_drains_after_each_element(void **state) {
    short numbers[] = {5, 6, 7, -1, 100};
    int sum = 0;
    assert_int_equal(arpool_enumerate(numbers, 5, sizeof *numbers, sum_until_negative, &sum), 3);
    assert_int_equal(sum, 6 + 14 - 3);
    assert_int_equal(tracked_alive, 0);
    assert_int_equal(arpool_enumerate(numbers, 2, sizeof *numbers, sum_until_negative, &sum), 2);
    assert_int_equal(arpool_enumerate(NULL, 0, 1, sum_until_negative, &sum), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_worker_keeps_order_and_drains_after_each_job),
        cmocka_unit_test(free_waits_for_jobs_that_jobs_submit),
        cmocka_unit_test(workers_run_at_once),
        cmocka_unit_test(a_job_commits_its_implicit_transaction),
        cmocka_unit_test(a_plugin_gets_its_thread_hooks),
        cmocka_unit_test(a_queue_needs_a_worker),
        cmocka_unit_test(enumeration_drains_after_each_element),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
