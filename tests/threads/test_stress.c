/* Races, with more threads than a small machine has cores. Best run under TSan and ASan. */
#include "churn.h"
#include "traffic.h"

enum { GENERATIONS = 20, POOLS_PER_LIFE = 1000, STEPS_PER_LIFE = 30 };

typedef struct {
    void *(*live)(void *self);
    unsigned thread, seed;
} lane;

static void *live_in_churn(void *argument) {
    lane *self = argument;
    int pools = ARPOOL_POOL->typical_ns ? POOLS_PER_LIFE / 100 : POOLS_PER_LIFE;
    for (int i = 0; i < pools; i++)
        churn(self->thread, &self->seed);
    return NULL;
}

/* Owners end, and new ones take their records' memory, while the other lanes hold their objects. */
static void *run_lane(void *self) {
    for (int i = 0; i < GENERATIONS; i++)
        on_new_thread(((lane *)self)->live, self);
    return NULL;
}

static void run_lanes(void *(*live)(void *self)) {
    lane lanes[CHURN_THREADS];
    pthread_t threads[CHURN_THREADS];
    for (unsigned i = 0; i < CHURN_THREADS; i++) {
        lanes[i] = (lane){.live = live, .thread = i, .seed = i + 1};
        threads[i] = start_thread(run_lane, &lanes[i]);
    }
    for (unsigned i = 0; i < CHURN_THREADS; i++)
        join_thread(threads[i]);
}

static void every_object_dies_once_after_its_last_use(void **state) {
    run_lanes(live_in_churn);
    churn_finish();
}

static void *live_in_traffic(void *argument) {
    lane *self = argument;
    for (int i = 0; i < STEPS_PER_LIFE; i++)
        traffic(self->thread, &self->seed);
    return NULL;
}

static void objects_keep_their_contents_while_slabs_change_hands(void **state) {
    if (!traffic_is_worth_running())
        skip();
    run_lanes(live_in_traffic);
    traffic_totals totals = traffic_finish();
    print_message("%ld adoptions, %ld returns\n", totals.adoptions, totals.returns);
    if (arpool_uses_nursery())
        assert_true(totals.adoptions > 1000 && totals.returns > 10);
}

enum { BORROWED = 2000 };

static void *retain_each(void *objects) {
    for (int i = 0; i < BORROWED; i++)
        arpool_retain(((test_object **)objects)[i]);
    return NULL;
}

static void disowning_loses_no_retain_by_a_borrower(void **state) {
    int deaths = 0;
    test_object *objects[BORROWED];
    for (int i = 0; i < BORROWED; i++)
        objects[i] = test_object_new(ARPOOL_BIASED, &deaths);
    pthread_t borrower = start_thread(retain_each, objects);
    for (int i = 0; i < BORROWED; i++)
        arpool_disown(objects[i]);
    join_thread(borrower);
    for (int i = 0; i < BORROWED; i++) {
        assert_int_equal(arpool_retain_count(objects[i]), 2);
        arpool_release(objects[i]);
        arpool_release(objects[i]);
    }
    assert_int_equal(deaths, BORROWED);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_object_dies_once_after_its_last_use),
        cmocka_unit_test(objects_keep_their_contents_while_slabs_change_hands),
        cmocka_unit_test(disowning_loses_no_retain_by_a_borrower),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
