#include "harness/model/request.h"

#include "harness/sample/module.h"
#include "harness/trace/load.h"

#include <math.h>

const char *const binding_names[] = {"inline", "call", NULL};
const char *const allocator_names[] = {"jemalloc", "system", "cache", NULL};
const char *const counting_names[] = {"atomic", "plain", "biased", NULL};
const char *const measure_names[] = {"pauses", "memory", "throughput", NULL};

/* An array, in the order of the struct: both ends are this one program. */
#define LAYOUT "[s [II] s i i i i o f i i I I]"
_Static_assert(WORKLOAD_PARAMS == 2, "LAYOUT lists the parameters");

json_t *request_to_json(const sample_request *request) {
    const sample_setup *setup = &request->setup;
    json_t *cpus = json_array();
    for (guint i = 0; i < setup->cpus->len; i++)
        json_array_append_new(cpus, json_integer(g_array_index(setup->cpus, int, i)));
    g_autofree char *trace_path = g_strescape(setup->trace_path ?: "", NULL); /* JSON is UTF-8 */
    return json_pack(LAYOUT, setup->workload->name, setup->param[0], setup->param[1], trace_path,
                     setup->trace_checksum, setup->counting, setup->allocator, setup->threads, cpus,
                     setup->min_time, setup->measure, request->binding, request->seed,
                     request->iterations);
}

static const trace *load_same_trace(const char *escaped_path, uint32_t checksum) {
    g_autofree char *path = g_strcompress(escaped_path);
    const trace *loaded = trace_load(path);
    if (loaded->checksum != checksum)
        child_fail("the trace was changed during the run");
    return loaded;
}

sample_request request_from_json(const json_t *json) {
    sample_request request = {.setup.cpus = g_array_new(FALSE, FALSE, sizeof(int))};
    sample_setup *setup = &request.setup;
    const char *name, *trace_path;
    json_t *cpus;
    if (json_unpack((json_t *)json, LAYOUT, &name, &setup->param[0], &setup->param[1], &trace_path,
                    &setup->trace_checksum, &setup->counting, &setup->allocator, &setup->threads,
                    &cpus, &setup->min_time, &setup->measure, &request.binding, &request.seed,
                    &request.iterations) != 0 ||
        !(setup->workload = binding_find(&call_binding, name)))
        child_fail("poolbench was replaced during the run");
    for (size_t i = 0; i < json_array_size(cpus); i++)
        g_array_append_val(setup->cpus, (int){(int)json_integer_value(json_array_get(cpus, i))});
    if (*trace_path)
        setup->trace = load_same_trace(trace_path, setup->trace_checksum);
    return request;
}

void reply_set(json_t *reply, const char *column, double figure) {
    if (isfinite(figure))
        json_object_set_new(reply, column, json_real(figure));
}

char *cpus_text(const GArray *cpus) {
    GString *text = g_string_new("");
    for (guint i = 0; i < cpus->len; i++)
        g_string_append_printf(text, i ? " %d" : "%d", g_array_index(cpus, int, i));
    return g_string_free(text, FALSE);
}
