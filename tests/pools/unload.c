/* A program that has arpool only through a module that it loads and unloads. */
#include "tests/pools/support/isolated.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

static int cleanups;

static void count_cleanup(void *unused) {
    (void)unused;
    cleanups++;
}

static void load_use_and_unload(void) {
    void *module = dlopen(MODULE, RTLD_NOW);
    if (!module) {
        puts(dlerror());
        exit(1);
    }
    ((void (*)(void (*)(void *)))dlsym(module, "run_one_and_leave_one"))(count_cleanup);
    assert_int_equal(cleanups % 2, 1);
    dlclose(module);
    assert_null(dlopen(MODULE, RTLD_NOW | RTLD_NOLOAD));
}

TEST(a_thread_that_outlives_the_module_still_drains) {
    enum { TIMES = 20 };
    for (int i = 0; i < TIMES; i++)
        on_small_thread(load_use_and_unload);
    assert_int_equal(cleanups, 2 * TIMES);
}
