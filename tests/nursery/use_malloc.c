/* arpool_use_malloc, once the nursery is already in use. */
#include "tests/nursery/support.h"

enum { SIZE = 64, BYTES = 4 * ARPOOL_SLAB_BYTES + SIZE };

static size_t count_in_nursery(const filled *chain) {
    size_t count = 0;
    for (; chain; chain = chain->next)
        count += is_in_nursery(chain);
    return count;
}

TEST(objects_from_before_and_after_the_change_go_back_where_they_came_from) {
    const chain_order order = {BYTES, SIZE, ARPOOL_BIASED};
    filled *before = make_chain((void *)&order),
           *orphans = on_new_thread(make_chain, (void *)&order);
    arpool_use_malloc();
    assert_false(arpool_uses_nursery());
    filled *after = make_chain((void *)&order),
           *elsewhere = on_new_thread(make_chain, (void *)&order);
    assert_int_equal(count_in_nursery(before) + count_in_nursery(orphans), 2 * BYTES / SIZE);
    assert_int_equal(count_in_nursery(after) + count_in_nursery(elsewhere), 0);

    on_new_thread(release_chain, before); /* which gives them side records from malloc */
    arpool_settle();
    filled_release_all(orphans);
    filled_release_all(after);
    filled_release_all(elsewhere);
    assert_int_equal(deaths, 4 * BYTES / SIZE);
}

TEST(a_thread_that_was_allocating_follows_when_its_ready_places_run_out) {
    filled *first = chain_new(SIZE, SIZE, ARPOOL_ATOMIC);
    on_small_thread(arpool_use_malloc);
    filled *rest = chain_new(BYTES, SIZE, ARPOOL_ATOMIC);
    assert_true(is_in_nursery(first));
    assert_in_range(count_in_nursery(rest), 0, ARPOOL_SLAB_BYTES / SIZE);
    filled_release_all(first);
    filled_release_all(rest);
}
