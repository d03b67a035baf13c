/* Blocks laid out by hand, so that gcc and its sanitizers reach the runtime too. */
#include "tests/support/tracked.h"

#include <arpool/block.h>
#include <arpool/objc.h>

#include <pthread.h>

enum { MAX_BYTES = 400 };

typedef struct {
    arpool_block header;
    void *object;
    unsigned char bytes[MAX_BYTES];
} literal;

static void copy_captures(void *to, const void *from) {
    _Block_object_assign(&((literal *)to)->object, ((const literal *)from)->object,
                         ARPOOL_CAPTURED_OBJECT);
}

static void dispose_captures(const void *block) {
    _Block_object_dispose(((const literal *)block)->object, ARPOOL_CAPTURED_OBJECT);
}

/* A heap block that holds the only reference to an object, and some numbered bytes. */
static literal *new_block(arpool_block_descriptor *descriptor, size_t bytes) {
    *descriptor = (arpool_block_descriptor){0, offsetof(literal, bytes) + bytes, copy_captures,
                                            dispose_captures};
    literal stack = {.header = {_NSConcreteStackBlock, ARPOOL_BLOCK_HAS_HELPERS, 0, 0, descriptor},
                     .object = tracked_new(NULL)};
    for (size_t i = 0; i < bytes; i++)
        stack.bytes[i] = (unsigned char)(i + bytes);
    literal *heap = _Block_copy(&stack);
    arpool_release(stack.object);
    return heap;
}

static void every_size_is_copied_whole(void **state) {
    for (size_t bytes = 0; bytes <= MAX_BYTES; bytes++) {
        arpool_block_descriptor descriptor;
        literal *block = new_block(&descriptor, bytes);
        assert_ptr_equal(block->header.isa, _NSConcreteMallocBlock);
        assert_int_equal(block->header.flags, ARPOOL_BLOCK_HAS_HELPERS | ARPOOL_BLOCK_ON_HEAP);
        assert_int_equal((uintptr_t)block % 16, 0);
        for (size_t i = 0; i < bytes; i++)
            assert_int_equal(block->bytes[i], (unsigned char)(i + bytes));
        assert_int_equal(tracked_alive, 1);
        _Block_release(block);
    }
    assert_int_equal(tracked_alive, 0);
}

static void *copy_often_then_release(void *block) {
    enum { PAST_16_BITS = 70000 };
    for (int i = 0; i < PAST_16_BITS; i++)
        _Block_copy(block);
    for (int i = 0; i <= PAST_16_BITS; i++)
        _Block_release(block);
    return NULL;
}

static void threads_share_a_block(void **state) {
    arpool_block_descriptor descriptor;
    literal *block = new_block(&descriptor, 0);
    pthread_t other;
    assert_int_equal(pthread_create(&other, NULL, copy_often_then_release, _Block_copy(block)), 0);
    copy_often_then_release(block);
    pthread_join(other, NULL);
    assert_int_equal(tracked_alive, 0);
}

static void a_weak_reference_outlives_its_block(void **state) {
    arpool_block_descriptor descriptor;
    void *block = new_block(&descriptor, 0), *weak;
    objc_initWeak(&weak, block);
    assert_ptr_equal(objc_loadWeakRetained(&weak), block);
    objc_release(block);
    _Block_release(block);
    void *successor = new_block(&descriptor, 0);
    assert_null(objc_loadWeakRetained(&weak));
    _Block_release(successor);
    objc_destroyWeak(&weak);
    assert_int_equal(tracked_alive, 0);
}

static void a_copy_keeps_any_alignment_that_its_captures_could_need(void **state) {
    _Alignas(4096) static char room[8192];
    for (size_t round = 0; round < 64; round++) {
        size_t alignment = (size_t)32 << round % 8;
        arpool_block_descriptor descriptor = {.size = alignment + 4};
        arpool_block *original = (arpool_block *)room;
        *original = (arpool_block){_NSConcreteStackBlock, .descriptor = &descriptor};
        void *copy = _Block_copy(original), *gap = malloc(16 * round + 1);
        assert_int_equal((uintptr_t)copy % alignment, 0);
        assert_int_equal(Block_size(copy), descriptor.size);
        void *pool = objc_autoreleasePoolPush();
        if (round % 3)
            _Block_release(copy);
        else
            objc_autorelease(copy);
        objc_autoreleasePoolPop(pool);
        free(gap);
    }
}

static void the_flags_say_where_a_block_lives(void **state) {
    static const arpool_block_descriptor descriptor = {.size = sizeof(arpool_block)};
    void *const isas[] = {_NSConcreteStackBlock, _NSConcreteMallocBlock, _NSConcreteGlobalBlock,
                          NULL};
    for (size_t i = 0; i < 4; i++) {
        arpool_block by_hand = {isas[i], .descriptor = &descriptor};
        _Block_release(&by_hand);
        if (isas[i])
            assert_null(arpool_counted(&by_hand));
        void *copy = _Block_copy(&by_hand);
        assert_ptr_not_equal(copy, &by_hand);
        objc_release(copy);
        by_hand.flags = ARPOOL_BLOCK_GLOBAL;
        assert_ptr_equal(_Block_copy(&by_hand), &by_hand);
    }
}

static void a_chain_of_blocks_does_not_recurse(void **state) {
    arpool_block_descriptor descriptor;
    literal *head = new_block(&descriptor, 0);
    for (int i = 0; i < 500000; i++) {
        literal next = {{_NSConcreteStackBlock, ARPOOL_BLOCK_HAS_HELPERS, 0, 0, &descriptor},
                        .object = head};
        literal *copy = _Block_copy(&next);
        _Block_release(head);
        head = copy;
    }
    _Block_release(head);
    assert_int_equal(tracked_alive, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_size_is_copied_whole),
        cmocka_unit_test(a_copy_keeps_any_alignment_that_its_captures_could_need),
        cmocka_unit_test(the_flags_say_where_a_block_lives),
        cmocka_unit_test(a_chain_of_blocks_does_not_recurse),
        cmocka_unit_test(threads_share_a_block),
        cmocka_unit_test(a_weak_reference_outlives_its_block),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
