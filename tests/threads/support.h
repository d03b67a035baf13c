/* What the tests of threads share. */
#pragma once

#include <arpool/arpool.h>

#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmocka.h>

/* For threads and child processes, where cmocka's assertions cannot be used. */
#define REQUIRE(condition)                                                                         \
    ((condition) ? (void)0 : arpool_fatal("%s:%d: not true: %s", __FILE__, __LINE__, #condition))

/* An object that counts its deaths, and may do more in its dealloc. */
typedef struct test_object {
    arpool_object base;
    int *deaths;
    void (*on_dealloc)(struct test_object *self);
} test_object;

static inline void test_object_dealloc(void *self) {
    test_object *dying = self;
    ++*dying->deaths;
    if (dying->on_dealloc)
        dying->on_dealloc(dying);
}

static inline test_object *test_object_new(arpool_counting counting, int *deaths) {
    static const arpool_class test_object_class = {
        .name = "test_object", .size = sizeof(test_object), .dealloc = test_object_dealloc};
    test_object *made = arpool_new_counted(&test_object_class, counting);
    made->deaths = deaths;
    return made;
}

static inline pthread_t start_thread(void *(*body)(void *), void *argument) {
    pthread_t thread;
    REQUIRE(pthread_create(&thread, NULL, body, argument) == 0);
    return thread;
}

static inline void *join_thread(pthread_t thread) {
    void *result;
    REQUIRE(pthread_join(thread, &result) == 0);
    return result;
}

static inline void *on_new_thread(void *(*body)(void *), void *argument) {
    return join_thread(start_thread(body, argument));
}

static inline void *release_it(void *object) {
    arpool_release(object);
    return NULL;
}

static inline void release_elsewhere(void *object) {
    on_new_thread(release_it, object);
}

/* Returns the signal that ended the child, or 0 if the body returned. */
static inline int signal_in_child(void (*body)(void *), void *argument) {
    pid_t child = fork();
    REQUIRE(child >= 0);
    if (child == 0) {
        body(argument);
        _exit(0);
    }
    int status;
    REQUIRE(waitpid(child, &status, 0) == child && (WIFSIGNALED(status) || status == 0));
    return WTERMSIG(status);
}
