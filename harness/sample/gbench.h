/* Google Benchmark, for C: it starts the threads, runs the timed loop and finds how many iterations
 * fill the time. None of its figures is used, because their meaning differs between its versions.
 */
#pragma once

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Called on every thread, for each attempt. The last attempt is the one that counts. */
typedef struct {
    void (*prepare)(void *data, unsigned thread, uint64_t iterations);
    double (*run)(void *data, unsigned thread, uint64_t iterations); /* returns its seconds */
    void (*finish)(void *data, unsigned thread);
} gbench_stages;

/* With `iterations` 0, makes longer attempts until one takes `min_time`. The caller is thread 0. */
void gbench_run(const gbench_stages *stages, void *data, int threads, uint64_t iterations,
                double min_time);

#ifdef __cplusplus
}
#endif
