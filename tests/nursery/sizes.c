/* Objects of every size are zeroed, aligned and apart, whichever allocator makes them. */
#include "tests/nursery/support.h"

enum { HEADER = sizeof(arpool_object), LARGEST = 600, HELD = 2000, STEPS = 60000 };

static const arpool_class bare = {.name = "bare", .size = HEADER};

/* A zero or a header that strays into a neighbour shows when the neighbour is released. */
static struct held {
    arpool_object *object;
    size_t size;
    unsigned char fill;
} held[HELD];

static unsigned seed = 1;

static void let_go(struct held *place) {
    if (!place->object)
        return;
    assert_ptr_equal(arpool_class_of(place->object), &bare);
    assert_int_equal(arpool_retain_count(place->object), 1);
    assert_true(all_bytes_are(place->fill, place->object + 1, place->size - HEADER));
    arpool_release(place->object);
    place->object = NULL;
}

/* In place of a random other, so that new objects land on dirty memory between live ones. */
static void hold(arpool_object *object, size_t size) {
    assert_int_equal((uintptr_t)object % ARPOOL_MALLOC_ALIGNMENT, 0);
    assert_int_equal(is_in_nursery(object),
                     arpool_uses_nursery() && size <= ARPOOL_NURSERY_LARGEST);
    assert_true(all_bytes_are(0, object + 1, size - HEADER));
    struct held *place = &held[rand_r(&seed) % HELD];
    let_go(place);
    *place = (struct held){object, size, 1 + rand_r(&seed) % 255};
    memset(object + 1, place->fill, size - HEADER);
}

static void let_all_go(void) {
    for (size_t i = 0; i < HELD; i++)
        let_go(&held[i]);
}

static void hold_one_of(size_t size) {
    hold(arpool_new_sized_counted(&bare, size, rand_r(&seed) % 3), size);
}

static void try_variable_sizes(void) {
    for (size_t size = HEADER; size <= LARGEST; size++)
        for (size_t bytes = 0; bytes <= ARPOOL_SLAB_BYTES; bytes += size) /* to a slab's end */
            hold_one_of(size);
    for (int i = 0; i < STEPS; i++)
        hold_one_of(HEADER + rand_r(&seed) % (LARGEST - HEADER + 1));
    let_all_go();
}

/* The compiler makes different code for each constant. */
#define HOLD_1(size) hold(arpool_new_sized(&bare, size), size)
#define HOLD_3(size) (HOLD_1(size), HOLD_1((size) + 1), HOLD_1((size) + 2))
#define HOLD_15(size)                                                                              \
    (HOLD_3(size), HOLD_3((size) + 3), HOLD_3((size) + 6), HOLD_3((size) + 9), HOLD_3((size) + 12))
#define HOLD_45(size) (HOLD_15(size), HOLD_15((size) + 15), HOLD_15((size) + 30))

/* Every size that has its zeroing inline, and the edges of the larger classes. */
static void try_constant_sizes(void) {
    for (int round = 0; round < 100; round++) {
        HOLD_45(HEADER);
        HOLD_45(HEADER + 45);
        HOLD_45(HEADER + 90);
        HOLD_3(255);
        HOLD_3(ARPOOL_NURSERY_LARGEST - 1);
        HOLD_1(LARGEST);
    }
    let_all_go();
}

TEST(variable_sizes_in_the_nursery) {
    assert_true(arpool_uses_nursery());
    try_variable_sizes();
}

TEST(constant_sizes_in_the_nursery) {
    assert_true(arpool_uses_nursery());
    try_constant_sizes();
}

TEST(variable_sizes_on_malloc) {
    arpool_use_malloc();
    try_variable_sizes();
}

TEST(constant_sizes_on_malloc) {
    arpool_use_malloc();
    try_constant_sizes();
}
