/* The nursery through fork, and through the end of a thread. */
#include "tests/nursery/support.h"

#include <malloc.h>

enum { SIZE = 128, BYTES = 4 * MEGABYTE };

static void release_and_make_again(void *chain) {
    size_t before = footprint();
    filled_release_all(chain);
    assert_int_equal(deaths, BYTES / SIZE);
    filled_release_all(chain_new(BYTES, SIZE, ARPOOL_BIASED));
    assert_in_range(footprint(), before, before + BYTES / 8);
}

static void fork_while_the_maker_sleeps(arpool_counting counting) {
    filled *chain = chain_from_sleeper((chain_order){BYTES, SIZE, counting});
    assert_int_equal(signal_in_child(release_and_make_again, chain), 0);
    for (; chain; chain = chain->next)
        filled_check(chain);
}

TEST(a_child_reuses_the_objects_of_a_thread_that_it_lacks) {
    fork_while_the_maker_sleeps(ARPOOL_ATOMIC);
}

TEST(a_child_reuses_the_biased_objects_of_a_thread_that_it_lacks) {
    fork_while_the_maker_sleeps(ARPOOL_BIASED);
}

enum { WORKERS = 3, FORKS = 40, BATCH_BYTES = 3 * ARPOOL_SLAB_BYTES };

static filled *shared_chain; /* atomic, as are the next two */
static int workers_started;
static bool stop;

static void trade_a_chain(unsigned *seed) {
    filled *made = chain_new(BATCH_BYTES, SIZE << rand_r(seed) % 3, ARPOOL_ATOMIC);
    filled_release_all(__atomic_exchange_n(&shared_chain, made, __ATOMIC_ACQ_REL));
}

static void *trade_until_stopped(void *seed) {
    trade_a_chain(seed);
    __atomic_add_fetch(&workers_started, 1, __ATOMIC_RELAXED);
    while (!__atomic_load_n(&stop, __ATOMIC_RELAXED))
        trade_a_chain(seed);
    return NULL;
}

static void trade_in_child(void *seed) {
    alarm(30);
    filled *kept = chain_new(MEGABYTE / 2, SIZE, ARPOOL_ATOMIC);
    for (int i = 0; i < 10; i++)
        trade_a_chain(seed);
    filled_release_all(kept);
}

TEST(a_fork_may_catch_other_threads_anywhere_in_the_nursery) {
    unsigned seeds[] = {1, 2, 3, 4};
    pthread_t workers[WORKERS];
    for (int i = 0; i < WORKERS; i++)
        workers[i] = start_thread(trade_until_stopped, &seeds[i]);
    /* A sanitizer's malloc may not survive a fork, so let the workers finish with it. */
    while (__atomic_load_n(&workers_started, __ATOMIC_RELAXED) < WORKERS)
        sched_yield();
    for (int i = 0; i < FORKS; i++)
        assert_int_equal(signal_in_child(trade_in_child, &seeds[WORKERS]), 0);
    __atomic_store_n(&stop, true, __ATOMIC_RELAXED);
    for (int i = 0; i < WORKERS; i++)
        join_thread(workers[i]);
}

static pthread_key_t key;
static __thread int rounds_done;

/* From the second round on, the thread's heap has already been closed once. */
static void replace_chain(void *chain) {
    filled_release_all(chain);
    chain = chain_new(BATCH_BYTES, SIZE, ARPOOL_BIASED);
    if (++rounds_done < KEY_ROUNDS)
        pthread_setspecific(key, chain);
    else
        filled_release_all(chain);
}

static void leave_a_chain_in_the_key(void) {
    pthread_setspecific(key, chain_new(BATCH_BYTES, SIZE, ARPOOL_BIASED));
}

TEST(key_destructors_may_free_and_make_objects_in_every_round) {
    enum { THREADS = 50 };
    pthread_key_create(&key, replace_chain);
    on_small_thread(leave_a_chain_in_the_key);
    size_t from_malloc = mallinfo2().uordblks;
    for (int i = 1; i < THREADS; i++)
        on_small_thread(leave_a_chain_in_the_key);
    assert_int_equal(deaths, THREADS * (KEY_ROUNDS + 1) * BATCH_BYTES / SIZE);
    assert_in_range(footprint(), BATCH_BYTES, 3 * BATCH_BYTES);
    assert_int_equal(mallinfo2().uordblks, from_malloc);
}
