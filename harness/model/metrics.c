#include "harness/model/metrics.h"

#include <glib.h>

static const char pauses[] = "Fill, drain and the pause of a pop", memory[] = "Memory",
                  events[] = "Hardware events per operation";

const metric_info metrics[] = {
    [METRIC_OPS] = {"ops", METRIC_REQUIRED | METRIC_NO_MEDIAN},
    [METRIC_SECONDS] = {"seconds", METRIC_REQUIRED | METRIC_NO_MEDIAN},
    [METRIC_COST] = {"ns_per_op", METRIC_REQUIRED, .heading = "ns/op"},
    [METRIC_THROUGHPUT] = {"ops_per_second", METRIC_REQUIRED},
    [METRIC_CONTROL] = {"control_ns", .flags = 0},
    {"seed", .flags = METRIC_NO_MEDIAN},
    {"code_layouts", .flags = 0},
    {"fill_ns", 0, pauses, "fill ns/op", UNIT_PLAIN},
    {"drain_ns", 0, pauses, "drain ns/op", UNIT_PLAIN},
    {"pause_p50_ns", 0, pauses, "pause p50", UNIT_NANOSECONDS},
    {"pause_p99_ns", 0, pauses, "p99", UNIT_NANOSECONDS},
    {"pause_p999_ns", 0, pauses, "p99.9", UNIT_NANOSECONDS},
    {"pause_max_ns", 0, pauses, "max", UNIT_NANOSECONDS},
    {"clock_ns", .flags = 0},
    {"pool_peak_entries", 0, memory, "entries", UNIT_COUNT},
    {"pool_peak_bytes", 0, memory, "pool peak", UNIT_BYTES},
    {"pool_kept_bytes", 0, memory, "pool kept", UNIT_BYTES},
    {"heap_peak_bytes", 0, memory, "heap peak", UNIT_BYTES},
    {"page_faults", METRIC_TOTAL | METRIC_ASIDE, memory, "faults/Mop", UNIT_PER_MILLION},
    {"context_switches", METRIC_TOTAL | METRIC_ASIDE, memory, "switches/Mop", UNIT_PER_MILLION},
    {"cycles", METRIC_TOTAL, events, "cycles", UNIT_PLAIN},
    {"instructions", METRIC_TOTAL | METRIC_EXACT, events, "instructions", UNIT_PLAIN},
    {"cache_misses", METRIC_TOTAL, events, "cache misses", UNIT_PLAIN},
    {"branch_misses", METRIC_TOTAL, events, "branch misses", UNIT_PLAIN},
};

const metric metric_count = G_N_ELEMENTS(metrics);
G_STATIC_ASSERT(G_N_ELEMENTS(metrics) <= MAX_METRICS);

metric metric_named(const char *name) {
    for (metric each = 0; each < metric_count; each++)
        if (g_str_equal(metrics[each].name, name))
            return each;
    g_error("there is no metric '%s'", name);
}
