/* A dealloc may start on one thread and end on another, which must then free as itself. */
#include "tests/nursery/support.h"
#include "tests/pools/support/fiber.h"

static item *traveller, *souvenir;
static arpool_counting counting;

static void yield_then_allocate(void *self) {
    yield(self);
    souvenir = item_new(0, NULL);
}

static item *traveller_new(void) {
    static const arpool_class traveller_class = {
        .name = "traveller", .size = sizeof(item), .dealloc = yield_then_allocate};
    return traveller = arpool_new_counted(&traveller_class, counting);
}

static void release_it_at_once(void) {
    arpool_release(traveller_new());
}

static void release_it_in_a_drain(void) {
    ARPOOL_SCOPE;
    arpool_autorelease(traveller_new());
}

/* This thread owns the slab all along, so the other must leave the owner's fields alone. */
static void move_in_the_dealloc(void (*body)(void)) {
    for (counting = ARPOOL_ATOMIC; counting <= ARPOOL_BIASED; counting++) {
        start_fiber(body);
        stack = arpool_stack_new();
        resume();
        arpool_slab *slab = arpool_slab_of(traveller), before = *slab;
        assert_ptr_equal(slab->heap, ARPOOL_THREAD->heap);
        on_small_thread(resume);
        assert_int_equal(slab->used, before.used);
        assert_ptr_equal(slab->free, before.free);
        assert_int_not_equal(slab->remote, before.remote);
        assert_ptr_not_equal(arpool_slab_of(souvenir), slab);
        release_elsewhere(souvenir);
        arpool_stack_free(stack);
    }
}

TEST(a_fiber_may_move_in_the_dealloc_of_a_release) {
    move_in_the_dealloc(release_it_at_once);
}

TEST(a_fiber_may_move_in_the_dealloc_of_a_drain) {
    move_in_the_dealloc(release_it_in_a_drain);
}
