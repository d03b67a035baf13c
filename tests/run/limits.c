/* Control groups' limits, read from a mock of /proc and /sys. */
#include "harness/run/limits.h"

#include <ftw.h>
#include <glib.h>
#include <math.h>
#include <setjmp.h>
#include <stdio.h>

#include <cmocka.h>

static char *root;

static void put(const char *name, const char *text) {
    g_autofree char *path = g_strconcat(root, name, NULL), *folder = g_path_get_dirname(path);
    g_mkdir_with_parents(folder, 0700);
    assert_true(g_file_set_contents(path, text, -1, NULL));
}

static int make_root(void **state G_GNUC_UNUSED) {
    root = g_dir_make_tmp(NULL, NULL);
    put("/proc/meminfo", "MemTotal: 9000 kB\nMemAvailable:    8000 kB\n");
    return 0;
}

static int remove_one(const char *path, const struct stat *about G_GNUC_UNUSED,
                      int kind G_GNUC_UNUSED, struct FTW *place G_GNUC_UNUSED) {
    return remove(path);
}

static int remove_root(void **state G_GNUC_UNUSED) {
    g_autofree char *path = root;
    return nftw(path, remove_one, 8, FTW_DEPTH | FTW_PHYS);
}

static void version_2_takes_the_lowest_on_the_way_up(void **state G_GNUC_UNUSED) {
    put("/proc/self/cgroup", "0::/jobs/mine\n");
    put("/sys/fs/cgroup/jobs/mine/cpu.max", "max 100000\n");
    put("/sys/fs/cgroup/jobs/mine/memory.max", "max\n");
    assert_true(isinf(limits_cpu_quota(root)));
    assert_int_equal(limits_available_memory(root), 8000 * 1024);
    put("/sys/fs/cgroup/jobs/cpu.max", "150000 100000\n");
    put("/sys/fs/cgroup/memory.max", "5000\n");
    assert_true(limits_cpu_quota(root) == 1.5);
    assert_int_equal(limits_available_memory(root), 5000);
}

static void version_1_has_a_tree_for_each_controller(void **state G_GNUC_UNUSED) {
    put("/proc/self/cgroup", "3:cpuset:/other\n2:cpu,cpuacct:/mine\n0::/\n");
    put("/sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n");
    put("/sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
    assert_true(isinf(limits_cpu_quota(root)));
    put("/sys/fs/cgroup/cpu/mine/cpu.cfs_quota_us", "50000\n");
    put("/sys/fs/cgroup/cpu/mine/cpu.cfs_period_us", "100000\n");
    assert_true(limits_cpu_quota(root) == 0.5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(version_2_takes_the_lowest_on_the_way_up, make_root,
                                        remove_root),
        cmocka_unit_test_setup_teardown(version_1_has_a_tree_for_each_controller, make_root,
                                        remove_root),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
