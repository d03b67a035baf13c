/* What an adapter adds: a pool of live objects through the plug-in's table, against the same pool
 * written straight on the library. Include the adapter first, and define cycle_directly. */
#pragma once

#include <stdio.h>
#include <time.h>

enum { MOST_ENTRIES = 256, ENTRIES_A_BATCH = 1 << 18, ROUNDS = 101 };

static void *objects[MOST_ENTRIES];

static void cycle_directly(size_t entries);

static void cycle_adapted(size_t entries) {
    static const arpool_plugin *volatile hidden = &arpool_plugin_entry;
    const arpool_plugin *pool = hidden;
    void *token = pool->push();
    for (size_t i = 0; i < entries; i++)
        pool->autorelease(objects[i]);
    pool->pop(token);
}

static double ns_per_entry(void (*cycle)(size_t), size_t entries) {
    struct timespec start, end;
    clock_gettime(CLOCK_MONOTONIC, &start);
    for (size_t done = 0; done < ENTRIES_A_BATCH; done += entries)
        cycle(entries);
    clock_gettime(CLOCK_MONOTONIC, &end);
    return ((end.tv_sec - start.tv_sec) * 1e9 + (end.tv_nsec - start.tv_nsec)) / ENTRIES_A_BATCH;
}

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double *values) {
    qsort(values, ROUNDS, sizeof *values, ascending);
    return values[ROUNDS / 2];
}

static void compare_at(size_t entries) {
    double direct[ROUNDS], added[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
        direct[round] = ns_per_entry(cycle_directly, entries);
        added[round] = ns_per_entry(cycle_adapted, entries) - direct[round];
    }
    printf("%-8s pools of %3zu: %5.1f ns an entry used directly; the adapter adds %+.1f\n",
           arpool_plugin_entry.name, entries, median(direct), median(added));
}

int main(void) {
    static const arpool_class kept = {.name = "kept", .size = sizeof(arpool_object)};
    for (size_t i = 0; i < MOST_ENTRIES; i++)
        objects[i] = arpool_retain_by(arpool_new_counted(&kept, ARPOOL_PLAIN), UINT32_MAX);
    if (arpool_plugin_entry.process_start)
        arpool_plugin_entry.process_start();
    arpool_plugin_entry.thread_start();
    compare_at(1);
    compare_at(MOST_ENTRIES);
}
