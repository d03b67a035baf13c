#include "harness/model/metrics.h"

#include <glib.h>

static const char pauses[] = "Fill, drain and the pause of a pop", memory[] = "Memory",
                  events[] = "Hardware events per operation";

const metric_info metrics[] = {
    [METRIC_OPS] = {"ops", .flags = METRIC_REQUIRED | METRIC_NO_MEDIAN},
    [METRIC_SECONDS] = {"seconds", .flags = METRIC_REQUIRED | METRIC_NO_MEDIAN},
    [METRIC_COST] = {"ns_per_op", METRIC_REQUIRED, .heading = "ns/op"},
    [METRIC_THROUGHPUT] = {"ops_per_second", .flags = METRIC_REQUIRED},
    [METRIC_CONTROL] = {"control_ns", .flags = 0},
    {"seed", .flags = METRIC_NO_MEDIAN},
    {"code_layouts", .flags = 0},
    {"fill_ns", 0, UNIT_PLAIN, pauses, "fill ns/op"},
    {"drain_ns", 0, UNIT_PLAIN, pauses, "drain ns/op"},
    {"pause_p50_ns", 0, UNIT_NANOSECONDS, pauses, "pause p50"},
    {"pause_p99_ns", 0, UNIT_NANOSECONDS, pauses, "p99"},
    {"pause_p999_ns", 0, UNIT_NANOSECONDS, pauses, "p99.9"},
    {"pause_max_ns", 0, UNIT_NANOSECONDS, pauses, "max"},
    {"clock_ns", .flags = 0},
    {"pool_peak_entries", 0, UNIT_COUNT, memory, "entries"},
    {"pool_peak_bytes", 0, UNIT_BYTES, memory, "pool peak"},
    {"pool_kept_bytes", 0, UNIT_BYTES, memory, "pool kept"},
    {"heap_peak_bytes", 0, UNIT_BYTES, memory, "heap peak"},
    {"resident_peak_bytes", 0, UNIT_BYTES, memory, "resident peak"},
    {"page_faults", METRIC_TOTAL | METRIC_ASIDE, UNIT_PER_MILLION, memory, "faults/Mop"},
    {"context_switches", METRIC_TOTAL | METRIC_ASIDE, UNIT_PER_MILLION, memory, "switches/Mop"},
    {"cycles", METRIC_TOTAL, UNIT_PLAIN, events, "cycles"},
    {"instructions", METRIC_TOTAL | METRIC_EXACT, UNIT_PLAIN, events, "instructions"},
    {"cache_misses", METRIC_TOTAL, UNIT_PLAIN, events, "cache misses"},
    {"branch_misses", METRIC_TOTAL, UNIT_PLAIN, events, "branch misses"},
    {"drain_deaths", 0, UNIT_PLAIN, memory, "deaths in pops/op"},
    {"program_ns", .flags = 0},
    {"pool_alone_ns", .flags = 0},
    {"replay_ns", .flags = 0},
};

const metric metric_count = G_N_ELEMENTS(metrics);
G_STATIC_ASSERT(G_N_ELEMENTS(metrics) <= MAX_METRICS);

metric metric_named(const char *name) {
    for (metric each = 0; each < metric_count; each++)
        if (g_str_equal(metrics[each].name, name))
            return each;
    g_error("there is no metric '%s'", name);
}
