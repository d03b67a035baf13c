#include "harness/sample/control.h"

#include "harness/process/child.h"

enum { ENTRIES = 256, REPEATS = 32 };

static struct {
    _Alignas(4096) volatile long counts[ENTRIES];
    volatile long *volatile entries[ENTRIES];
} data;

static __attribute__((noinline, aligned(4096))) void fill_and_drain(void) {
#pragma GCC unroll 8
    for (int i = 0; i < ENTRIES; i++)
        data.entries[i] = &data.counts[i];
#pragma GCC unroll 8
    for (int i = 0; i < ENTRIES; i++)
        --*data.entries[i];
}

double control_ns_per_op(void) {
    fill_and_drain();
    double start = seconds_now();
    for (int i = 0; i < REPEATS; i++)
        fill_and_drain();
    return (seconds_now() - start) * 1e9 / (ENTRIES * REPEATS);
}
