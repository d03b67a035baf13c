#include <arpool/arpool.h>

#include <setjmp.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmocka.h>

static const arpool_class plain = {.name = "plain", .size = sizeof(arpool_object)};

static void *filled_with_one_object(size_t entries) {
    void *object = arpool_retain_by(arpool_new_counted(&plain, ARPOOL_PLAIN), entries);
    for (size_t i = 0; i < entries; i++)
        arpool_autorelease(object);
    return object;
}

static int mappings(void) {
    FILE *maps = fopen("/proc/self/maps", "r");
    int lines = 0;
    for (int each; (each = getc(maps)) != EOF;)
        lines += each == '\n';
    fclose(maps);
    return lines;
}

/* 4 KiB pages with a guard each would need 80,000 here, and the kernel allows 65,530. */
static void mappings_stay_few_and_go_back(void **state) {
    (void)state;
    int before = mappings();
    arpool_token pool = arpool_push();
    void *object = filled_with_one_object(20000000);
    assert_true(mappings() >= before + 10 && mappings() <= before + 200);
    arpool_pop(pool);
    assert_true(mappings() - before < 10);
    assert_int_equal(arpool_retain_count(object), 1);
    arpool_release(object);
}

static void a_child_drains_its_own_copy_of_sealed_pages(void **state) {
    (void)state;
    enum { ENTRIES = 100000 };
    arpool_token pool = arpool_push();
    void *object = filled_with_one_object(ENTRIES);
    pid_t child = fork();
    if (child == 0) {
        arpool_pop(pool);
        _exit(arpool_retain_count(object) != 1);
    }
    int status;
    waitpid(child, &status, 0);
    assert_int_equal(status, 0);
    assert_int_equal(arpool_pending(), ENTRIES);
    arpool_pop(pool);
    assert_int_equal(arpool_retain_count(object), 1);
    arpool_release(object);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mappings_stay_few_and_go_back),
        cmocka_unit_test(a_child_drains_its_own_copy_of_sealed_pages),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
