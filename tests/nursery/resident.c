/* Memory goes back to the system after a spike, but not in the middle of a cycle. */
#include "tests/nursery/support.h"
#include "tests/support/pretend_clock.h"

#include <sys/prctl.h>
#include <sys/resource.h>

enum {
    SIZE = 256,
    SPIKE = 40 * MEGABYTE,
    HUGE_SPIKE = 100 * MEGABYTE,
    KEPT = 6 * MEGABYTE, /* a heap's spares, the depot's, and the arenas' headers */
};

static const chain_order spike = {SPIKE, SIZE, ARPOOL_ATOMIC};
static size_t at_start;

static void start_measuring(void) {
    skip_if_sanitized();
#ifdef EMULATED
    isolated_skip(); /* the emulator's own memory would be counted */
#endif
    prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0); /* so that a fault is a page on any system */
    at_start = resident_bytes();
}

static void require_given_back(filled *chain, size_t bytes) {
    assert_in_range(resident_bytes() - at_start, 0.8 * bytes, 1.05 * bytes + KEPT);
    filled_release_all(chain);
    assert_in_range(resident_bytes(), 0, at_start + KEPT);
}

TEST(a_spike_is_given_back) {
    start_measuring();
    require_given_back(make_chain((void *)&spike), SPIKE);
}

TEST(a_spike_is_given_back_while_its_maker_sleeps) {
    start_measuring();
    require_given_back(chain_from_sleeper(spike), SPIKE);
}

TEST(a_spike_is_given_back_after_its_maker_has_ended) {
    start_measuring();
    require_given_back(on_new_thread(make_chain, (void *)&spike), SPIKE);
}

TEST(a_spike_that_dies_in_stages_is_given_back) {
    start_measuring();
    require_given_back(filled_thin(filled_thin(make_chain((void *)&spike), 2, NULL), 10, NULL),
                       SPIKE);
}

TEST(a_spike_is_given_back_around_a_few_survivors) {
    enum { PERIOD = 1000 };
    start_measuring();
    filled *survivors = filled_thin(make_chain((void *)&spike), PERIOD, NULL);
    assert_in_range(resident_bytes(), 0,
                    at_start + KEPT + SPIKE / SIZE / PERIOD * ARPOOL_SLAB_BYTES);
    filled_release_all(survivors); /* which checks that their pages stayed */
}

/* Returns how much more is resident once this thread has made a spike beside the survivors of one
 * whose maker sleeps. */
static size_t growth_beside_a_sleeper(void) {
    start_measuring();
    filled_release_all(chain_new(MEGABYTE, SIZE, ARPOOL_ATOMIC)); /* this thread has a depot too */
    filled *survivors = filled_thin(chain_from_sleeper(spike), 10, NULL);
    size_t before = resident_bytes();
    filled *more = chain_new(SPIKE / 2, SIZE, ARPOOL_ATOMIC);
    size_t after = resident_bytes();
    filled_release_all(more);
    filled_release_all(survivors);
    return after - before;
}

TEST(the_gaps_of_a_thread_that_was_just_busy_are_left_to_it) {
    assert_true(growth_beside_a_sleeper() > SPIKE / 3);
}

TEST(those_of_one_that_has_been_idle_are_used) {
    seconds_between_readings = 2;
    assert_in_range(growth_beside_a_sleeper(), 0, MEGABYTE);
}

static void *make_spike_beside_others(void *all_made) {
    filled *chain = chain_new(SPIKE / 8, SIZE, ARPOOL_ATOMIC);
    pthread_barrier_wait(all_made);
    filled_release_all(chain);
    return NULL;
}

TEST(the_spikes_of_many_threads_are_given_back_when_they_end) {
    enum { THREADS = 16 };
    start_measuring();
    pthread_t threads[THREADS];
    pthread_barrier_t all_made;
    pthread_barrier_init(&all_made, NULL, THREADS);
    for (int i = 0; i < THREADS; i++)
        threads[i] = start_thread(make_spike_beside_others, &all_made);
    for (int i = 0; i < THREADS; i++)
        join_thread(threads[i]);
    assert_in_range(resident_bytes(), 0, at_start + KEPT);
}

static long faults_in_a_cycle(void) {
    struct rusage before, after;
    getrusage(RUSAGE_SELF, &before);
    filled_release_all(make_chain((void *)&spike));
    getrusage(RUSAGE_SELF, &after);
    return after.ru_minflt - before.ru_minflt;
}

TEST(a_repeated_cycle_stops_making_page_faults) {
    start_measuring();
    long first = faults_in_a_cycle();
    assert_true(first >= SPIKE / sysconf(_SC_PAGESIZE));
    faults_in_a_cycle();
    for (int i = 0; i < 3; i++)
        assert_in_range(faults_in_a_cycle(), 0, first / 100);
}

TEST(what_a_cycle_kept_is_given_back_once_it_has_ended) {
    start_measuring();
    for (int i = 0; i < 3; i++)
        faults_in_a_cycle();
    assert_true(resident_bytes() > at_start + 0.8 * SPIKE);
    seconds_between_readings = 60;
    for (int i = 0; i < 20000; i++)
        arpool_release(item_new(0, NULL));
    assert_in_range(resident_bytes(), 0, at_start + KEPT);
}

static bool may_have_huge_pages(const void *address) {
    FILE *mappings = fopen("/proc/self/smaps", "r");
    char line[1024];
    bool is_inside = false;
    for (uintptr_t start, end; fgets(line, sizeof line, mappings);) {
        if (sscanf(line, "%lx-%lx ", &start, &end) == 2)
            is_inside = (uintptr_t)address - start < end - start;
        else if (is_inside && strstr(line, "VmFlags:"))
            break;
    }
    fclose(mappings);
    return !strstr(line, " nh");
}

TEST(huge_pages_cannot_inflate_a_small_heap_or_undo_a_return) {
    start_measuring();
    if (access("/sys/kernel/mm/transparent_hugepage", F_OK) != 0)
        isolated_skip();
    filled *first = chain_new(SIZE, SIZE, ARPOOL_ATOMIC), *lower = make_chain((void *)&spike),
           *upper = make_chain((void *)&spike);
    assert_false(may_have_huge_pages(first));
    assert_true(may_have_huge_pages(lower));
    filled_release_all(lower);
    filled_release_all(upper);
    assert_false(may_have_huge_pages(lower));
    filled_release_all(first);
}

TEST(a_huge_cycle_is_given_back_every_time) {
    start_measuring();
    for (int i = 0; i < 3; i++)
        require_given_back(chain_new(HUGE_SPIKE, SIZE, ARPOOL_PLAIN), HUGE_SPIKE);
}

TEST(spikes_that_are_far_apart_are_given_back_every_time) {
    start_measuring();
    seconds_between_readings = 60;
    for (int i = 0; i < 3; i++)
        require_given_back(make_chain((void *)&spike), SPIKE);
}

static void *leave_a_large_pool(void *stack) {
    enum { ENTRIES = 50000 };
    arpool_stack *own = arpool_stack_switch(stack);
    arpool_push();
    autorelease_items(ENTRIES);
    arpool_stack_switch(own);
    return stack;
}

/* A pool's storage is borrowed slabs, and a fiber's may outlast the thread that borrowed them. */
TEST(the_storage_of_pools_comes_back_from_any_thread) {
    start_measuring();
    for (int i = 0; i < 30; i++) {
        on_new_thread(leave_a_large_pool, NULL);
        arpool_stack_free(on_new_thread(leave_a_large_pool, arpool_stack_new()));
    }
    assert_in_range(resident_bytes(), 0, at_start + KEPT);
}

FATAL_TEST(no_room_for_a_first_arena, "out of memory for an object of class link (256 bytes)") {
    limit_address_space(64 << 10);
    chain_new(HUGE_SPIKE, SIZE, ARPOOL_ATOMIC);
}

FATAL_TEST(no_room_for_another_arena, "out of memory for an object of class link (256 bytes)") {
    limit_address_space(20 * MEGABYTE);
    chain_new(HUGE_SPIKE, SIZE, ARPOOL_ATOMIC);
}

TEST(malloc_stands_in_while_there_is_no_room_for_an_arena) {
    limit_address_space(MEGABYTE);
    item *object = item_new(0, NULL);
    assert_false(is_in_nursery(object));
    arpool_release(object);
    assert_int_equal(deaths, 1);
}
