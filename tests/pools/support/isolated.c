#include "tests/pools/support/isolated.h"

#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_TESTS = 256, SKIPPED = 77, LIMIT_SECONDS = 100 };

typedef struct {
    void (*body)(void);
    const char *message;
} isolated_test;

static isolated_test bodies[MAX_TESTS];
static struct CMUnitTest tests[MAX_TESTS];
static size_t test_count;

static void run_child(const isolated_test *test, int output) {
    dup2(output, STDOUT_FILENO);
    dup2(output, STDERR_FILENO);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    signal(SIGSEGV, SIG_DFL);
    setenv("CMOCKA_TEST_ABORT", "1", 1);
    alarm(LIMIT_SECONDS);
    test->body();
    exit(0);
}

static void run_isolated(void **state) {
    const isolated_test *test = *state;
    int output = memfd_create("output", 0), status;
    fflush(NULL);
    pid_t child = fork();
    if (child == 0)
        run_child(test, output);
    assert_int_equal(waitpid(child, &status, 0), child);
    char text[8192] = "";
    assert_true(pread(output, text, sizeof text - 1, 0) >= 0);
    close(output);
    char *from_emulator = strstr(text, "qemu: uncaught target signal");
    if (from_emulator)
        *from_emulator = '\0';

    if (WIFEXITED(status) && WEXITSTATUS(status) == SKIPPED)
        skip();
    int passed = status == 0;
    if (test->message)
        passed = WIFSIGNALED(status) && WTERMSIG(status) == SIGABRT &&
                 strstr(text, "arpool: ") == text && strstr(text, test->message) &&
                 strchr(text, '\n') == text + strlen(text) - 1;
    if (!passed) {
        fputs(text, stderr);
        fail_msg("wait status %#x", status);
    }
}

void isolated_register(const char *name, void (*body)(void), const char *message) {
    assert_true(test_count < MAX_TESTS);
    bodies[test_count] = (isolated_test){body, message};
    tests[test_count] = (struct CMUnitTest){name, run_isolated, NULL, NULL, &bodies[test_count]};
    test_count++;
}

void isolated_skip(void) {
    _exit(SKIPPED);
}

static void *call(void *body) {
    (*(void (**)(void))body)();
    return NULL;
}

void on_small_thread(void (*body)(void)) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
#ifndef __SANITIZE_THREAD__ /* which needs more for itself */
    pthread_attr_setstacksize(&attributes, 64 * 1024);
#endif
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, &attributes, call, &body), 0);
    pthread_join(thread, NULL);
    pthread_attr_destroy(&attributes);
}

/* An argument is a pattern for the names of the tests to run. */
int main(int argc, char **argv) {
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    return _cmocka_run_group_tests(argv[0], tests, test_count, NULL, NULL) != 0;
}
