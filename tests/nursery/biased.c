/* A biased count lives in the object's one word, until it outgrows that or is shared. */
#include "tests/nursery/support.h"

#include <malloc.h>

#define PAST_THE_OWNERS_BITS (2 * ARPOOL_OWNER_COUNT_MAX + 5)

static filled *biased(void) {
    return chain_new(sizeof(filled), sizeof(filled), ARPOOL_BIASED);
}

static void count_up(void *object, size_t from, size_t to) {
    while (from < to)
        REQUIRE(arpool_retain_count(arpool_retain(object)) == ++from);
}

static void count_down(void *object, size_t from, size_t to) {
    while (from > to) {
        REQUIRE(arpool_retain_count(object) == from--);
        arpool_release(object);
    }
}

static void require_last_reference(void *object) {
    size_t before = deaths;
    count_down(object, 1, 0);
    assert_int_equal(deaths, before + 1);
}

TEST(a_count_goes_past_the_owners_bits_and_back) {
    filled *object = biased();
    count_up(object, 1, PAST_THE_OWNERS_BITS);
    count_down(object, PAST_THE_OWNERS_BITS, ARPOOL_OWNER_COUNT_MAX);
    assert_true(arpool_biased_to_me(arpool_refs(&object->base)));
    count_down(object, ARPOOL_OWNER_COUNT_MAX, 1);
    require_last_reference(object);
}

TEST(a_retain_of_many_may_land_on_either_side_of_the_owners_limit) {
    for (size_t start = 1; start <= ARPOOL_OWNER_COUNT_MAX; start = start * 64)
        for (size_t total = ARPOOL_OWNER_COUNT_MAX - 1; total <= ARPOOL_OWNER_COUNT_MAX + 1;
             total++) {
            if (total < start)
                continue;
            filled *object = arpool_retain_by(arpool_retain_by(biased(), start - 1), total - start);
            assert_int_equal(arpool_retain_count(object), total);
            arpool_token pool = arpool_push(); /* a drain may drop the whole run at once */
            for (size_t i = 1; i < total; i++)
                arpool_autorelease(object);
            arpool_pop(pool);
            require_last_reference(object);
        }
}

static void *release_all_but_one(void *object) {
    count_down(object, PAST_THE_OWNERS_BITS, 1);
    return NULL;
}

TEST(another_thread_may_release_what_the_owner_counted_past_its_bits) {
    filled *object = biased();
    count_up(object, 1, PAST_THE_OWNERS_BITS);
    on_new_thread(release_all_but_one, object);
    arpool_settle();
    require_last_reference(object);
}

TEST(a_biased_object_takes_no_more_memory_than_an_atomic_one) {
    filled *atomic = chain_new(MEGABYTE, sizeof(filled), ARPOOL_ATOMIC);
    size_t for_atomic = footprint(), from_malloc = mallinfo2().uordblks;
    filled *chain = chain_new(MEGABYTE, sizeof(filled), ARPOOL_BIASED);
    assert_int_equal(for_atomic, MEGABYTE);
    assert_int_equal(footprint(), 2 * MEGABYTE);
    assert_in_range(mallinfo2().uordblks - from_malloc, 0, 1024); /* the owner's record */
    for (filled *each = chain; each; each = each->next) {
        arpool_release(arpool_retain(each));
        assert_false(arpool_has_side_record(&((filled *)arpool_disown(each))->base));
    }
    filled_release_all(chain);
    filled_release_all(atomic);
}

/* Every way for an object to stop pointing at its owner. Returns one that still does. */
static void *use_every_path(void *unused) {
    (void)unused;
    arpool_weak weak = {0};
    filled *watched = biased(), *queued = arpool_retain(biased()), *left_queued = biased();
    filled *orphan = biased(), *disowned = arpool_disown(biased());
    arpool_release(biased());
    arpool_weak_store(&weak, watched);
    arpool_release(watched);
    arpool_weak_store(&weak, NULL);
    release_elsewhere(disowned);
    release_elsewhere(queued);
    arpool_release(arpool_disown(queued));
    arpool_settle();
    release_elsewhere(left_queued);
    return orphan;
}

/* A leak checker cannot tell, for under one the library lists the records. */
TEST(an_owners_record_goes_with_its_last_object) {
    skip_if_sanitized();
    arpool_use_malloc(); /* so that side records count too */
    size_t before = 0;
    for (int i = 0; i < 20; i++) {
        release_elsewhere(on_new_thread(use_every_path, NULL));
        before = i == 0 ? mallinfo2().uordblks : before;
    }
    assert_int_equal(deaths, 20 * 6);
    assert_int_equal(mallinfo2().uordblks, before);
}
