/* What a sample's process is asked to measure. */
#pragma once

#include "harness/process/child.h"
#include "workloads/workload.h"

/* Each list of names is in the order of its enum, and null-terminated. */
typedef enum { BINDING_INLINE, BINDING_CALL } binding_kind;
typedef enum { ALLOCATOR_JEMALLOC, ALLOCATOR_SYSTEM, ALLOCATOR_CACHE } allocator_kind;
enum { MEASURE_PAUSES = 1 << 0, MEASURE_MEMORY = 1 << 1 };
extern const char *const binding_names[], *const allocator_names[], *const counting_names[],
                                                                        *const measure_names[];

typedef struct {
    const workload *workload;
    long param[WORKLOAD_PARAMS];
    const char *trace_path; /* null unless the workload replays one */
    uint32_t trace_checksum;
    const struct trace *trace; /* only in the sample, where request_from_json loads it */
    arpool_counting counting;
    allocator_kind allocator;
    int threads;
    GArray *cpus; /* of int, one for each thread; empty to leave them unpinned */
    double min_time;
    unsigned measure; /* besides throughput */
} sample_setup;

typedef struct {
    sample_setup setup;
    binding_kind binding;
    uint64_t seed;
    uint64_t iterations; /* 0 to find how many fill min_time */
} sample_request;

json_t *request_to_json(const sample_request *request);
sample_request request_from_json(const json_t *json);

/* The reply is an object of result columns. Sets one, unless the figure is NAN: not measured. */
void reply_set(json_t *reply, const char *column, double figure);

/* The numbers, separated by spaces. */
char *cpus_text(const GArray *cpus);
