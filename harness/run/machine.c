#include "harness/run/machine.h"

#include "harness/plan/placement.h"
#include "harness/support/message.h"

#include <gnu/libc-version.h>
#include <sys/utsname.h>

#ifdef __clang__
#define COMPILER "clang " __clang_version__
#else
#define COMPILER "gcc " __VERSION__
#endif

#ifdef __OPTIMIZE__
#define OPTIMISED true
#else
#define OPTIMISED false
#endif

#define CPU_FOLDER "/sys/devices/system/cpu/"

/* The pattern's first group in a file, or null. */
static char *read_match(const char *path, const char *pattern) {
    g_autofree char *text = NULL;
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_file_get_contents(path, &text, NULL, NULL) || !g_regex_match(regex, text, 0, &match))
        return NULL;
    return g_match_info_fetch(match, 1);
}

static char *read_word(const char *path) {
    return read_match(path, "(\\S+)");
}

static const char *turbo_state(void) {
    g_autofree char *boost = read_word(CPU_FOLDER "cpufreq/boost");
    g_autofree char *no_turbo = read_word(CPU_FOLDER "intel_pstate/no_turbo");
    if (!boost && !no_turbo)
        return "unknown";
    return g_strcmp0(boost, "1") == 0 || g_strcmp0(no_turbo, "0") == 0 ? "on" : "off";
}

static json_t *describe_machine(const plan *plan) {
    const GArray *cpus =
        plan->scenarios->len ? ((planned_scenario *)plan->scenarios->pdata[0])->setup.cpus : NULL;
    g_autofree char *governor_file =
        g_strdup_printf(CPU_FOLDER "cpu%d/cpufreq/scaling_governor",
                        cpus && cpus->len ? g_array_index(cpus, int, 0) : 0);
    g_autofree char *governor = read_word(governor_file);
    g_autofree char *model = read_match("/proc/cpuinfo", "^model name\\s*: (.*)");
    g_autofree char *hypervisor = read_match("/proc/cpuinfo", " (hypervisor)");
    g_autofree char *huge_pages =
        read_match("/sys/kernel/mm/transparent_hugepage/enabled", "\\[(.*)\\]");
    machine_shape shape = placement_shape();
    struct utsname system;
    uname(&system);
    double load = 0;
    getloadavg(&load, 1);
    return json_pack("{ss ss ss si si si si ss ss ss ss ss ss sf}", "host", g_get_host_name(),
                     "cpu", model ?: "unknown", "architecture", system.machine, "cpus", shape.cpus,
                     "cores", shape.cores, "packages", shape.packages, "numa_nodes",
                     shape.numa_nodes, "virtual", hypervisor ? "yes" : "no", "kernel",
                     system.release, "glibc", gnu_get_libc_version(), "huge_pages",
                     huge_pages ?: "unknown", "governor", governor ?: "unknown", "turbo",
                     turbo_state(), "load", load);
}

static bool plan_shares_cores(const plan *plan) {
    for (guint i = 0; i < plan->scenarios->len; i++)
        if (placement_shares_core(((planned_scenario *)plan->scenarios->pdata[i])->setup.cpus))
            return true;
    return false;
}

static G_GNUC_PRINTF(3, 4) void warn_if(json_t *warnings, bool condition, const char *format, ...) {
    if (!condition)
        return;
    va_list arguments;
    va_start(arguments, format);
    json_t *warning = json_vsprintf(format, arguments);
    va_end(arguments);
    say("warning: %s", json_string_value(warning));
    json_array_append_new(warnings, warning);
}

static json_t *find_noise(json_t *machine, const plan *plan) {
    const char *governor, *turbo;
    double load;
    int cpus;
    json_unpack(machine, "{ss ss sf si}", "governor", &governor, "turbo", &turbo, "load", &load,
                "cpus", &cpus);
    const char *debug = g_getenv("ARPOOL_DEBUG");
    json_t *warnings = json_array();
    warn_if(
        warnings, !g_str_equal(governor, "performance") && !g_str_equal(governor, "unknown"),
        "the CPU governor is '%s', so the clock speed follows the load; 'performance' is steadier",
        governor);
    warn_if(warnings, g_str_equal(turbo, "on"),
            "turbo is on, so the clock speed falls as more cores work");
    warn_if(warnings, load > MAX(1, cpus / 2.0),
            "the load average is %.1f, so other work may disturb the samples", load);
    warn_if(warnings, plan_shares_cores(plan),
            "some measuring threads are SMT siblings and share a core");
    warn_if(
        warnings, !OPTIMISED || SANITIZED,
        "this build is unoptimised or has sanitizers, so its figures say nothing about the pools");
    warn_if(warnings, debug && *debug, "ARPOOL_DEBUG is set, which slows arpool's pools");
    return warnings;
}

void machine_describe(json_t *details, const plan *plan) {
    json_t *machine = describe_machine(plan);
    json_object_set_new(details, "machine", machine);
    json_object_set_new(details, "build",
                        json_pack("{ss ss ss ss}", "version", POOLBENCH_VERSION, "compiler",
                                  COMPILER, "flags", BUILD_FLAGS, "google_benchmark",
                                  BENCHMARK_VERSION));
    json_object_set_new(details, "warnings", find_noise(machine, plan));
}
