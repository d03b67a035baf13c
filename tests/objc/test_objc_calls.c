/* The entry points called by hand, in orders that compiled code cannot be made to produce. */
#include "tests/support/tracked.h"

#include <arpool/objc.h>

static void null_and_tagged_pointers_pass_through(void **state) {
    void *(*const functions[])(void *) = {objc_retain,
                                          objc_autorelease,
                                          objc_retainAutorelease,
                                          objc_autoreleaseReturnValue,
                                          objc_retainAutoreleaseReturnValue,
                                          objc_retainAutoreleasedReturnValue,
                                          objc_unsafeClaimAutoreleasedReturnValue};
    void *const values[] = {NULL, (void *)1, (void *)UINTPTR_MAX};
    for (void *const *value = values; value != values + 3; value++) {
        for (size_t i = 0; i < sizeof functions / sizeof *functions; i++)
            assert_ptr_equal(functions[i](*value), *value);
        objc_release(*value);
        void *weak;
        assert_ptr_equal(objc_initWeak(&weak, *value), *value);
        assert_ptr_equal(objc_loadWeak(&weak), *value);
        objc_destroyWeak(&weak);
    }
    assert_null(objc_retainBlock(NULL));
}

/* Pops, and checks the count that the pool had held on to. */
static void finish(void *pool, void *object, size_t count_before_pop) {
    assert_int_equal(arpool_retain_count(object), count_before_pop);
    objc_autoreleasePoolPop(pool);
    assert_int_equal(arpool_retain_count(object), 1);
    objc_release(object);
}

static void a_claim_cancels_a_return(void **state) {
    void *pool = objc_autoreleasePoolPush(), *object = tracked_new(NULL);
    finish(pool, objc_retainAutoreleasedReturnValue(objc_autoreleaseReturnValue(object)), 1);
}

static void a_claim_leaves_a_plain_autorelease(void **state) {
    void *pool = objc_autoreleasePoolPush(), *object = tracked_new(NULL);
    finish(pool, objc_retainAutoreleasedReturnValue(objc_autorelease(object)), 2);
}

static void a_claim_leaves_another_object(void **state) {
    void *pool = objc_autoreleasePoolPush(), *returned = tracked_new(NULL);
    void *other = tracked_new(NULL);
    objc_autoreleaseReturnValue(returned);
    objc_release(objc_retainAutoreleasedReturnValue(other));
    assert_int_equal(tracked_alive, 2);
    finish(pool, other, 1);
    assert_int_equal(tracked_alive, 0);
}

static void an_unclaimed_value_goes_with_its_own_pool(void **state) {
    void *outer = objc_autoreleasePoolPush();
    void *object = objc_autoreleaseReturnValue(tracked_new(NULL));
    void *inner = objc_autoreleasePoolPush();
    objc_retainAutoreleasedReturnValue(object);
    objc_autoreleasePoolPop(inner);
    finish(outer, object, 2);
}

/* As ARC code does when a getter hands back the object it was given. */
static __attribute__((noinline)) void claim_and_release(void *object) {
    objc_release(objc_retainAutoreleasedReturnValue(object));
}

static void a_callee_cannot_claim_what_its_caller_borrowed(void **state) {
    void *pool = objc_autoreleasePoolPush();
    claim_and_release(objc_autoreleaseReturnValue(tracked_new(NULL)));
    assert_int_equal(tracked_alive, 1);
    objc_autoreleasePoolPop(pool);
    assert_int_equal(tracked_alive, 0);
}

/* Returned deep in the stack and claimed higher up, by a call that it was not returned to. */
static __attribute__((noinline)) void borrow_deep_down(void *volatile *borrowed) {
    volatile char room[256] = {0};
    *borrowed = objc_autoreleaseReturnValue(tracked_new(NULL));
    room[1] = room[0];
}

static void nor_can_code_higher_up(void **state) {
    void *pool = objc_autoreleasePoolPush(), *volatile borrowed;
    borrow_deep_down(&borrowed);
    objc_release(objc_retainAutoreleasedReturnValue(borrowed));
    assert_int_equal(tracked_alive, 1);
    objc_autoreleasePoolPop(pool);
}

static void *strong, *weak;

static void look_while_dying(tracked *self) {
    assert_null(strong);
    assert_null(objc_loadWeakRetained(&weak));
    assert_null(objc_storeWeak(&weak, self));
    objc_retainAutorelease(self);
}

static void variables_forget_a_dying_object(void **state) {
    strong = tracked_new(look_while_dying);
    objc_storeStrong(&strong, strong);
    objc_initWeak(&weak, strong);
    void *pool = objc_autoreleasePoolPush();
    assert_ptr_equal(objc_loadWeak(&weak), strong);
    objc_storeStrong(&strong, NULL);
    assert_int_equal(tracked_alive, 1);
    objc_autoreleasePoolPop(pool);
    assert_int_equal(tracked_alive, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(null_and_tagged_pointers_pass_through),
        cmocka_unit_test(a_claim_cancels_a_return),
        cmocka_unit_test(a_claim_leaves_a_plain_autorelease),
        cmocka_unit_test(a_claim_leaves_another_object),
        cmocka_unit_test(an_unclaimed_value_goes_with_its_own_pool),
        cmocka_unit_test(a_callee_cannot_claim_what_its_caller_borrowed),
        cmocka_unit_test(nor_can_code_higher_up),
        cmocka_unit_test(variables_forget_a_dying_object),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
