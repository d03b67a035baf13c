#include "harness/model/request.h"

#include "harness/model/metrics.h"
#include "harness/support/values.h"

const char *const measure_names[] = {"pauses", "memory", "throughput", NULL};

json_t *request_to_json(const sample_request *request) {
    return json_pack("{so sO sO so si sI}", "setup", setup_to_json(&request->setup), "params",
                     request->params, "cpus", request->cpus, "trace",
                     bytes_to_json(request->trace_path ?: ""), "measure", request->measure, "seed",
                     (json_int_t)request->seed);
}

sample_request request_from_json(const json_t *json) {
    return (sample_request){setup_from_json(json_object_get(json, "setup")),
                            json_object_get(json, "params"),
                            json_object_get(json, "cpus"),
                            bytes_from_json(json_object_get(json, "trace")),
                            member_number(json, "measure"),
                            member_number(json, "seed")};
}

void reply_set(json_t *reply, const char *name, double value) {
    json_object_set_new(reply, metrics[metric_named(name)].name, json_real(value));
}
