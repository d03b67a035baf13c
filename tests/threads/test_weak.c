/* Weak references, under each kind of counting. ASan's leak check sees to the memory. */
#include "support.h"

static arpool_counting counting;
static arpool_weak weak;
static int deaths;

static test_object *watched(void) {
    deaths = 0;
    test_object *object = test_object_new(counting, &deaths);
    arpool_weak_store(&weak, object);
    return object;
}

static void a_load_retains_until_the_object_dies(void **state) {
    test_object *object = watched();
    assert_int_equal(arpool_retain_count(object), 1);
    assert_ptr_equal(arpool_weak_load(&weak), object);
    arpool_release(object);
    assert_int_equal(deaths, 0);
    assert_string_equal(arpool_class_of(object)->name, "test_object");
    arpool_release(object);
    assert_int_equal(deaths, 1);
    assert_null(arpool_weak_load(&weak));
    assert_int_equal(weak.word, 0); /* it has let go of the memory */
}

static void null_and_tagged_pointers_pass_through(void **state) {
    void *const values[] = {(void *)1, (void *)UINTPTR_MAX, NULL};
    for (int i = 0; i < 3; i++) {
        arpool_weak_store(&weak, values[i]);
        assert_ptr_equal(arpool_weak_load(&weak), values[i]);
    }
}

static void references_are_independent_and_may_be_moved(void **state) {
    test_object *first = watched();
    arpool_weak other = {0};
    arpool_weak_store(&other, first);
    arpool_weak moved = other;
    test_object *second = watched();
    arpool_release(first);
    assert_null(arpool_weak_load(&moved));
    assert_ptr_equal(arpool_weak_load(&weak), second);
    arpool_weak_store(&weak, NULL);
    arpool_release(second);
    arpool_release(second);
    assert_int_equal(deaths, 2);
}

static void use_weak_references(test_object *self) {
    assert_null(arpool_weak_load(&weak));
    arpool_weak_store(&weak, self);
    assert_null(arpool_weak_load(&weak));
    assert_ptr_equal(self->deaths, &deaths); /* the memory outlasts the dealloc */
}

static void a_dying_object_is_already_null(void **state) {
    test_object *object = watched();
    object->on_dealloc = use_weak_references;
    arpool_release(object);
    assert_int_equal(deaths, 1);
}

static void a_pending_object_lives_until_the_pop(void **state) {
    arpool_token pool = arpool_push();
    test_object *object = arpool_autorelease(watched());
    assert_ptr_equal(arpool_autorelease(arpool_weak_load(&weak)), object);
    arpool_pop(pool);
    assert_int_equal(deaths, 1);
    assert_null(arpool_weak_load(&weak));
}

static void *load(void *unused) {
    return arpool_weak_load(&weak);
}

static void another_thread_may_load_and_outlast_the_maker(void **state) {
    test_object *object = watched();
    assert_ptr_equal(on_new_thread(load, NULL), object);
    arpool_release(object);
    assert_int_equal(deaths, 0);
    release_elsewhere(object);
    assert_int_equal(deaths, 1);
    assert_null(on_new_thread(load, NULL));
}

static void a_load_rescues_a_biased_object_that_waits_for_its_owner(void **state) {
    test_object *object = watched();
    release_elsewhere(object);
    void *loaded = on_new_thread(load, NULL);
    assert_ptr_equal(loaded, counting == ARPOOL_BIASED ? object : NULL);
    arpool_settle();
    assert_int_equal(deaths, !loaded);
    arpool_release(loaded);
    assert_int_equal(deaths, 1);
    assert_null(arpool_weak_load(&weak));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_load_retains_until_the_object_dies),
        cmocka_unit_test(null_and_tagged_pointers_pass_through),
        cmocka_unit_test(references_are_independent_and_may_be_moved),
        cmocka_unit_test(a_dying_object_is_already_null),
        cmocka_unit_test(a_pending_object_lives_until_the_pop),
        cmocka_unit_test(another_thread_may_load_and_outlast_the_maker),
        cmocka_unit_test(a_load_rescues_a_biased_object_that_waits_for_its_owner),
    };
    int failures = 0;
    for (counting = ARPOOL_ATOMIC; counting <= ARPOOL_BIASED; counting++)
        failures += cmocka_run_group_tests(tests, NULL, NULL);
    return failures;
}
