#include "harness/model/request.h"

#include "harness/model/metrics.h"
#include "harness/support/values.h"

const char *const measure_names[] = {"pauses", "memory", "instructions", "throughput", NULL};

json_t *request_to_json(const sample_request *request) {
    return json_pack(
        "{so sO sO so so si sI sI si sf sI ss}", "setup", setup_to_json(&request->setup), "params",
        request->params, "cpus", request->cpus, "trace", bytes_to_json(request->trace_path ?: ""),
        "call_binding", bytes_to_json(request->call_binding), "measure", request->measure, "seed",
        (json_int_t)request->seed, "layout", (json_int_t)request->layout, "seat", request->seat,
        "stretch", request->stretch, "iterations", (json_int_t)request->iterations, "steps",
        request->steps_path ?: "");
}

sample_request request_from_json(const json_t *json) {
    return (sample_request){setup_from_json(json_object_get(json, "setup")),
                            json_object_get(json, "params"),
                            json_object_get(json, "cpus"),
                            bytes_from_json(json_object_get(json, "trace")),
                            bytes_from_json(json_object_get(json, "call_binding")),
                            member_number(json, "measure"),
                            member_number(json, "seed"),
                            member_number(json, "layout"),
                            member_number(json, "seat"),
                            member_number(json, "stretch"),
                            member_number(json, "iterations"),
                            member_text(json, "steps")};
}

void reply_set(json_t *reply, const char *name, double value) {
    json_object_set_new(reply, metrics[metric_named(name)].name, json_real(value));
}
