/* A steady cycle makes no system call: a child runs it under a filter that kills it for any. */
#include "churn.h"

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>

static void forbid_all_but_exit(void) {
    struct sock_filter rules[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_exit_group, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS),
    };
    struct sock_fprog filter = {sizeof rules / sizeof *rules, rules};
    REQUIRE(setrlimit(RLIMIT_CORE, &(struct rlimit){0}) == 0);
    REQUIRE(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0);
    REQUIRE(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) == 0);
}

static void cycle(unsigned *seed) {
    enum { PAST_A_PAGE = 600 };
    static int deaths;
    ARPOOL_SCOPE;
    for (int i = 0; i < PAST_A_PAGE; i++)
        arpool_autorelease(test_object_new(ARPOOL_PLAIN, &deaths));
    churn(0, seed);
}

static void *leave_orphans(void *seed) {
    churn(1, seed);
    return NULL;
}

static void cycle_under_filter(void *extra_call) {
    unsigned seed = 1;
    for (int i = 0; i < 200; i++) /* aligned pages take malloc's heap a while to reach its size */
        cycle(&seed);
    on_new_thread(leave_orphans, &seed);
    forbid_all_but_exit();
    for (int i = 0; i < 1000; i++)
        cycle(&seed);
    if (extra_call)
        getppid();
}

static void only_protected_calls_the_kernel(void **state) {
    bool protects_pages = strcmp(ARPOOL_POOL->name, "protected") == 0;
    assert_int_equal(signal_in_child(cycle_under_filter, NULL), protects_pages ? SIGSYS : 0);
}

static void one_call_is_caught(void **state) {
    assert_int_equal(signal_in_child(cycle_under_filter, "getppid"), SIGSYS);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_protected_calls_the_kernel),
        cmocka_unit_test(one_call_is_caught),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
