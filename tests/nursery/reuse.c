/* Freed space is used again, whoever freed it and whatever survives beside it. */
#include "tests/nursery/support.h"

#include <semaphore.h>

enum { SIZE = 128, ROUND_BYTES = MEGABYTE / 2, ROUNDS = 40, LANES = 4 };

static const chain_order one_round = {ROUND_BYTES, SIZE, ARPOOL_ATOMIC};

static filled *make_here(void) {
    return make_chain((void *)&one_round);
}

static filled *make_on_a_thread_that_ends(void) {
    return on_new_thread(make_chain, (void *)&one_round);
}

/* A slab has 128 places. So without reuse, 1 in 100 would pin every slab, and 1 in 1,000 an eighth.
 */
static void require_reuse_around_survivors(filled *(*make)(void), size_t period) {
    filled *survivors = NULL;
    for (int round = 0; round < ROUNDS; round++)
        survivors = filled_thin(make(), period, survivors);
    size_t needed = ROUND_BYTES + ROUNDS * ROUND_BYTES / period;
    assert_in_range(footprint(), ROUND_BYTES, 2 * needed); /* a thread that frees keeps spares */
    filled_release_all(survivors);
    assert_int_equal(deaths, ROUNDS * ROUND_BYTES / SIZE);
}

TEST(one_survivor_in_100_pins_nothing) {
    require_reuse_around_survivors(make_here, 100);
}

TEST(one_survivor_in_1000_pins_nothing) {
    require_reuse_around_survivors(make_here, 1000);
}

TEST(one_survivor_in_100_of_an_ended_thread_pins_nothing) {
    require_reuse_around_survivors(make_on_a_thread_that_ends, 100);
}

TEST(one_survivor_in_1000_of_an_ended_thread_pins_nothing) {
    require_reuse_around_survivors(make_on_a_thread_that_ends, 1000);
}

static void *make_and_thin(void *survivors) {
    return filled_thin(make_here(), 100, survivors);
}

static void *run_short_lived_threads(void *survivors) {
    for (int round = 0; round < ROUNDS / 2; round++)
        survivors = on_new_thread(make_and_thin, survivors);
    return survivors;
}

TEST(threads_that_come_and_go_fill_each_others_gaps) {
    pthread_t lanes[LANES];
    filled *survivors[LANES];
    for (int i = 0; i < LANES; i++)
        lanes[i] = start_thread(run_short_lived_threads, NULL);
    for (int i = 0; i < LANES; i++)
        survivors[i] = join_thread(lanes[i]);
    assert_in_range(footprint(), ROUND_BYTES, 2 * LANES * ROUND_BYTES);
    for (int i = 0; i < LANES; i++)
        filled_release_all(survivors[i]);
    assert_int_equal(deaths, LANES * ROUNDS / 2 * ROUND_BYTES / SIZE);
}

static void make_and_release_one(void) {
    filled_release_all(chain_new(SIZE, SIZE, ARPOOL_ATOMIC));
}

TEST(an_ending_thread_gives_back_the_places_that_it_had_ready) {
    for (int round = 0; round < ROUNDS; round++)
        on_small_thread(make_and_release_one);
    assert_int_equal(footprint(), ARPOOL_SLAB_BYTES);
}

TEST(slabs_that_one_size_has_left_serve_another) {
    for (size_t size = 64; size <= ARPOOL_NURSERY_LARGEST; size += 32)
        filled_release_all(chain_new(MEGABYTE, size, ARPOOL_PLAIN));
    assert_in_range(footprint(), MEGABYTE, 1.5 * MEGABYTE);
}

enum { IN_FLIGHT = 8, BATCHES = 1000, BATCH_BYTES = 40000 };

static filled *batches[IN_FLIGHT];
static sem_t made, room;

static void *consume(void *unused) {
    for (int i = 0; i < BATCHES; i++) {
        sem_wait(&made);
        filled_release_all(batches[i % IN_FLIGHT]);
        sem_post(&room);
    }
    return unused;
}

static void produce_for_a_consumer(arpool_counting counting) {
    size_t objects = 0;
    sem_init(&made, 0, 0);
    sem_init(&room, 0, IN_FLIGHT);
    pthread_t consumer = start_thread(consume, NULL);
    for (int i = 0; i < BATCHES; i++) {
        ARPOOL_SCOPE; /* whose pop settles */
        size_t size = SIZE << i % 3;
        sem_wait(&room);
        batches[i % IN_FLIGHT] = chain_new(BATCH_BYTES, size, counting);
        objects += BATCH_BYTES / size;
        sem_post(&made);
    }
    join_thread(consumer);
    arpool_settle();
    assert_int_equal(deaths, objects);
    /* Of 40 MB that were made. Each heap may keep 2 MiB of spares, and so may the depot. */
    assert_in_range(footprint(), BATCH_BYTES, 7 * MEGABYTE);
}

TEST(a_producer_and_a_consumer_run_in_bounded_memory) {
    produce_for_a_consumer(ARPOOL_ATOMIC);
}

TEST(a_producer_of_biased_objects_does_too) {
    produce_for_a_consumer(ARPOOL_BIASED);
}
