/* Timing for the programs here, which need clang and so cannot be poolbench's workloads. */
#pragma once

#include <pthread.h>
#include <stdio.h>
#include <sys/single_threaded.h>
#include <time.h>

#define OUT_OF_LINE __attribute__((noinline))

enum { OPERATIONS = 1 << 20 };

/* Prints the name and the nanoseconds per operation, after one run to warm up. */
static inline void measure(const char *name, void (*run)(void)) {
    struct timespec start, end;
    run();
    clock_gettime(CLOCK_MONOTONIC, &start);
    run();
    clock_gettime(CLOCK_MONOTONIC, &end);
    double elapsed = (end.tv_sec - start.tv_sec) * 1e9 + (end.tv_nsec - start.tv_nsec);
    printf("%s%s %.2f\n", name, __libc_single_threaded ? "" : ",threaded", elapsed / OPERATIONS);
}

#define MEASURE(run) measure(#run, run)

static inline void *return_at_once(void *unused) {
    return unused;
}

/* glibc's malloc and our blocks both skip atomic instructions until there is a second thread. */
static inline void become_threaded(void) {
    pthread_t thread;
    if (pthread_create(&thread, NULL, return_at_once, NULL) == 0)
        pthread_join(thread, NULL);
}
