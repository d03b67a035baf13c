/* The worker queue when threads are cancelled, end early or sleep, and after a fork. */
#include "tests/pools/support/fixtures.h"

#include <arpool/queue.h>
#include <arpool/transaction.h>

#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

static arpool_queue *queue;
static pthread_t worker;
static sem_t go_on;

static void autorelease_letter(void *letter) {
    worker = pthread_self();
    arpool_autorelease(item_new(*(char *)letter, NULL));
}

static void end_the_thread(void *context) {
    autorelease_letter("e");
    pthread_exit(NULL);
}

TEST(a_job_that_ends_its_thread_loses_no_other) {
    queue = arpool_queue_new(1);
    arpool_queue_submit(queue, autorelease_letter, "a", NULL);
    arpool_queue_submit(queue, end_the_thread, "d", autorelease_letter);
    arpool_queue_submit(queue, autorelease_letter, "b", end_the_thread);
    arpool_queue_submit(queue, autorelease_letter, "c", NULL);
    arpool_queue_wait(queue);
    assert_string_equal(death_order, "aedebc");
    arpool_queue_free(queue);
}

TEST(a_worker_may_be_cancelled_while_idle) {
    queue = arpool_queue_new(1);
    for (int round = 0; round < 20; round++) {
        arpool_queue_submit(queue, autorelease_letter, "", NULL);
        arpool_queue_wait(queue);
        pthread_t lost = worker;
        pthread_cancel(lost);
        while (pthread_equal(worker, lost)) {
            arpool_queue_submit(queue, autorelease_letter, "", NULL);
            arpool_queue_wait(queue);
        }
    }
    pthread_cancel(worker);
    arpool_queue_free(queue);
}

static void wait_to_go_on(void *context) {
    sem_wait(&go_on);
}

static void *wait_for_the_queue(void *frees) {
    (frees ? arpool_queue_free : arpool_queue_wait)(queue);
    return NULL;
}

TEST(a_waiter_may_be_cancelled) {
    sem_init(&go_on, 0, 0);
    queue = arpool_queue_new(2);
    arpool_queue_submit(queue, wait_to_go_on, NULL, NULL);
    for (int frees = 0; frees < 2; frees++) {
        pthread_t waiter;
        pthread_create(&waiter, NULL, wait_for_the_queue, frees ? queue : NULL);
        pthread_cancel(waiter);
        pthread_join(waiter, NULL);
    }
    arpool_queue_submit(queue, autorelease_letter, "a", NULL);
    sem_post(&go_on);
    arpool_queue_free(queue);
    assert_string_equal(death_order, "a");
}

static void count_death(void *self) {
    deaths++;
}

static void make_biased(void *made) {
    static const arpool_class buffer = {.size = sizeof(arpool_object), .dealloc = count_death};
    *(void **)made = arpool_new_counted(&buffer, ARPOOL_BIASED);
}

TEST(an_idle_worker_holds_back_no_biased_object) {
    queue = arpool_queue_new(1);
    for (size_t round = 1; round <= 3; round++) {
        void *made;
        arpool_queue_submit(queue, make_biased, &made, NULL);
        arpool_queue_wait(queue);
        arpool_release(made);
        assert_int_equal(deaths, round);
    }
    arpool_queue_free(queue);
}

static void begin_and_move(void *layer) {
    arpool_transaction_begin();
    arpool_layer_set(layer, ARPOOL_LAYER_X, arpool_layer_get(layer, ARPOOL_LAYER_X) + 1);
}

static void commit_late(void *context) {
    arpool_transaction_commit();
}

TEST(a_job_commits_the_transactions_that_it_left_open) {
    arpool_layer *layer = arpool_layer_new();
    queue = arpool_queue_new(1);
    arpool_queue_submit(queue, begin_and_move, layer, NULL);
    arpool_queue_submit(queue, commit_late, NULL, NULL);
    arpool_queue_submit(queue, begin_and_move, layer, NULL);
    arpool_queue_wait(queue);
    assert_true(arpool_layer_get(layer, ARPOOL_LAYER_X) == 2);
    arpool_queue_free(queue);
    arpool_release(layer);
}

TEST(transactions_go_with_a_fibers_stack) {
    arpool_layer *layer = arpool_layer_new();
    arpool_stack *stack = arpool_stack_new(), *own = arpool_stack_switch(stack);
    begin_and_move(layer);
    arpool_stack_switch(own);
    arpool_transaction_begin();
    arpool_layer_set(layer, ARPOOL_LAYER_Y, 5);
    arpool_transaction_commit();
    assert_true(arpool_layer_get(layer, ARPOOL_LAYER_Y) == 5);
    assert_true(arpool_layer_get(layer, ARPOOL_LAYER_X) == 0);
    arpool_stack_free(stack);
    assert_true(arpool_layer_get(layer, ARPOOL_LAYER_X) == 1);
    arpool_release(layer);
}

FATAL_TEST(a_child_may_free_a_queue_but_not_use_it, "made before a fork") {
    queue = arpool_queue_new(1);
    int status;
    if (fork() == 0) {
        arpool_queue_free(queue);
        arpool_queue_submit(queue, autorelease_letter, "a", NULL);
        _exit(0);
    }
    wait(&status);
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGABRT)
        abort();
}
