/* Google Benchmark, for C: it starts the threads and runs the timed part. None of its
 * figures is used, because their meaning differs between its versions.
 */
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

/* Called on every thread. */
typedef struct {
    void (*prepare)(void *data, unsigned thread);
    double (*run)(void *data, unsigned thread); /* returns the seconds that it timed */
    void (*finish)(void *data, unsigned thread);
} gbench_stages;

/* The caller is thread 0. */
void gbench_run(const gbench_stages *stages, void *data, int threads);

#ifdef __cplusplus
}
#endif
