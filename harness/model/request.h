/* What the parent asks of a sample's process. */
#pragma once

#include "harness/model/setup.h"

#include <stdint.h>

/* Two builds can be in one run if they agree on this. */
enum { REQUEST_PROTOCOL = 1 };

/* The passes besides the timed one, in the order of their names. */
enum { MEASURE_PAUSES = 1 << 0, MEASURE_MEMORY = 1 << 1, MEASURE_INSTRUCTIONS = 1 << 2 };
extern const char *const measure_names[];

/* The plan asks for these. One contender times the parts of a replay; the others wait for it. */
enum { MEASURE_REPLAY_PARTS = 1 << 8, MEASURE_NOTHING = 1 << 9 };

typedef struct {
    setup setup;
    json_t *params;
    json_t *cpus; /* one for each thread; none to leave them unpinned */
    const char *trace_path, *call_binding;
    unsigned measure;
    uint32_t seed, layout;
    unsigned seat;          /* in the table of turns */
    double stretch;         /* times min-time */
    uint64_t iterations;    /* if given, it times nothing, and watches so many for `measure` */
    const char *steps_path; /* the trace, decoded already; only for a sample of the same build */
} sample_request;

json_t *request_to_json(const sample_request *request);
sample_request request_from_json(const json_t *json);

/* The reply is an object of result columns. Sets a metric, unless it is NAN: not measured. */
void reply_set(json_t *reply, const char *name, double value);
