/* Objects and their counts. */
#include "tests/pools/support/fixtures.h"

typedef struct {
    arpool_object base;
    char bytes[48];
} block;

static const arpool_class block_class = {.name = "block", .size = sizeof(block)};

static block *dirty_block(arpool_counting kind) {
    block *object = arpool_new_counted(&block_class, kind);
    assert_memory_equal(object->bytes, (char[sizeof object->bytes]){0}, sizeof object->bytes);
    assert_int_equal(arpool_retain_count(object), 1);
    assert_ptr_equal(arpool_class_of(object), &block_class);
    memset(object->bytes, 0xff, sizeof object->bytes);
    return object;
}

TEST(a_new_object_is_zeroed) {
    for (int i = 0; i < 1000; i++)
        arpool_release(dirty_block(i % 3));
}

TEST(counts_go_past_32_bits) {
    static void *kept[3];
    for (arpool_counting kind = ARPOOL_ATOMIC; kind <= ARPOOL_BIASED; kind++) {
        void *object = kept[kind] = arpool_retain_by(dirty_block(kind), UINT32_MAX);
        arpool_release(arpool_retain(object));
        assert_int_equal(arpool_retain_count(kept[kind]), UINT64_C(1) << 32);
    }
}

static void overflow(arpool_counting kind) {
    arpool_retain(arpool_retain_by(dirty_block(kind), ARPOOL_COUNT_MAX - 1));
}

FATAL_TEST(an_atomic_count_never_wraps, "overflow on block") {
    overflow(ARPOOL_ATOMIC);
}

FATAL_TEST(a_plain_count_never_wraps, "overflow on block") {
    overflow(ARPOOL_PLAIN);
}

FATAL_TEST(a_biased_count_never_wraps, "overflow on block") {
    overflow(ARPOOL_BIASED);
}

FATAL_TEST(a_huge_retain_never_wraps, "overflow on block") {
    arpool_retain_by(dirty_block(ARPOOL_PLAIN), UINT64_MAX);
}

FATAL_TEST(a_class_too_small_is_refused, "class tiny has size 4") {
    static arpool_class tiny = {.name = "tiny", .size = 4};
    arpool_new(&tiny);
}

TEST(a_sized_object_is_zeroed_to_its_end) {
    for (size_t round = 0; round < 12; round++) {
        size_t size = sizeof(block) + 8 + round % 2 * 5000;
        char *bytes = arpool_new_sized_counted(&block_class, size, round / 2 % 3);
        for (size_t i = sizeof(arpool_object); i < size; i++)
            assert_int_equal(bytes[i]--, 0);
        assert_ptr_equal(arpool_class_of(bytes), &block_class);
        arpool_release(bytes);
    }
}

FATAL_TEST(a_size_under_the_class_is_refused, "needs at least 64 bytes, not 63") {
    arpool_new_sized(&block_class, sizeof(block) - 1);
}

FATAL_TEST(a_size_past_all_memory_is_refused, "out of memory") {
    arpool_new_sized_counted(&block_class, SIZE_MAX - 8, ARPOOL_BIASED);
}

TEST(a_class_gets_the_alignment_it_asks_for) {
    for (size_t alignment = 1; alignment <= 8192; alignment *= 2)
        for (arpool_counting kind = ARPOOL_ATOMIC; kind <= ARPOOL_BIASED; kind++) {
            arpool_release(dirty_block(kind));
            arpool_class aligned = {.size = sizeof(block), .alignment = alignment};
            void *object = arpool_new_counted(&aligned, kind);
            assert_int_equal((uintptr_t)object % alignment, 0);
            arpool_release(object);
        }
}

FATAL_TEST(an_odd_alignment_is_refused, "alignment 48, which is not a power of two") {
    skip_if_sanitized(); /* which objects first */
    arpool_new(&(arpool_class){.size = sizeof(block), .alignment = 48});
}
